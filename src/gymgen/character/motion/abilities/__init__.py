"""What each ability adds to a jump's bounds: one file each, with `motion/techniques.py` as their table.

What the same ability does, tick by tick, is in `proof/playtest/abilities`. The two share no formula, since that one
is the check on this.
"""
