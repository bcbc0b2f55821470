"""What a character can reach in any mesh.

`audit.py` takes a `scene` and runs the stages in order. Each makes new values from those of the stages before it:

1. `surface` samples the triangles as spans of solid, in columns on a grid.
2. `walking` grades each span as a place to stand, and groups the spans into patches that are joined on foot.
3. `jumping` finds and measures the jumps, climbs and drops between patches.
4. `routes` searches the graph of all those, and gives each goal's route and the findings.
5. `report` turns the result into plain values, pictures and a page.

The grid only finds what to measure: each size that decides a tier is then measured on the triangles. Wherever a stage
must round, what is called *sure* is rounded against the player, and what is called *possible* is rounded for the
player. So an error can only make an answer uncertain.

All the stages work on arrays with one row for each span, patch or jump. Coordinates are in metres, with +Y up. A name
that ends in `_y` is a height in the level, one that ends in `_m` is a size, and `xz` is a point seen from above.
"""
