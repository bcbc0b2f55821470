"""What a character can reach in any mesh.

The level is sampled twice over: for a body that is sure to fit and jumps that are sure to land, and for one that might.
Sampling error widens the difference between the two, which is reported as uncertain.
"""
