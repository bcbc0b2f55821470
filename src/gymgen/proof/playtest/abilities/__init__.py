"""What each ability does, tick by tick: one file each, with `playtest/character.py` as their table.

Its bounds are in `character/motion/abilities`. The two share no formula, since this one is the check on that.
"""
