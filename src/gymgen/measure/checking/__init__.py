"""Checking: from a `Motion`, its fitted values and a profile, to where the profile is wrong.

`findings` lists what the player did that the profile calls impossible. `disagreements` lists the values that differ.
"""
