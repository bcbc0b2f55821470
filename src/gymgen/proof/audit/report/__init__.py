"""Stage 5: an audit for people and for scripts.

It takes an `Audit`, and works out nothing new about the level. It gives values and bytes, and writes no file.

- `plain_report` gives the `Report` of plain values that scripts get, and that `--json` prints.
- `titles` has the headings that the terminal, the page and `play` share, and `route_listing` lists the legs that
  routes share once.
- `top_view` paints the floors from above, whole or by the `storeys`. `map_image` and `page` draw the routes and the
  findings over that, as `map.png` and as `report.html`.
- `overlay` gives `overlay.glb`, which tints the floors in 3D.
- `files` gives all three pictures by name.
"""
