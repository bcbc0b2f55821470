"""Stage 1: from triangles to spans.

It takes the level's solid triangles and the points that play begins from. It gives `Columns`: a square grid seen from
above, with the vertical stretches of solid, called *spans*, in each cell. The top of a span is a floor that may be
stood on, and the bottom of the next is its ceiling. This is Recast's heightfield, with exact heights.

1. `tiles` floods outward from the start, in squares of 64 cells, to find the part of the level that is in play. So
   memory grows with that part, and not with the skybox.
2. `raster` finds each triangle's lowest and highest point in every cell that it touches.
3. `spans` merges those that overlap.
4. `columns` indexes the spans, so that "what is over and under this point?" is a few array lookups.

A cell that a triangle merely touches is solid, so the grid makes floors and walls up to a cell too wide. For that
reason `faces` keeps the triangles too, and later stages measure on it. `clipping` is the geometry that they share.
"""
