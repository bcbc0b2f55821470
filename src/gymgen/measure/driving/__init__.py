"""Measuring a character by playing the game's own player.

`proof.playtest.game` runs the game and finds its controls. `experiments` then records a few clean moves, and fits a
profile's values to them as to any recording. `limits` finds what the player really passes, and holds that against what
those values predict. `measurement` runs them in order, and `profile_text` writes the result.
"""
