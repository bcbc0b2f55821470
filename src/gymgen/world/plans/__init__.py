"""A level from a plan: rooms that stay where they are put, and links that are sized for the character.

`layout` runs the steps. A `Lattice` says which room has each half-module cell, and where the walls are. Each link in
`links/` then offers places for itself, and the `Draft` takes the first that fits. Last, `shell` closes the rooms.
Where something has no place, `cures` finds an edit of the plan that gives it one.
"""
