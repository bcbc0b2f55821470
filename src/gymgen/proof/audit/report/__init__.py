"""An audit to look at: a page, a map, and a mesh to lay over the level."""
