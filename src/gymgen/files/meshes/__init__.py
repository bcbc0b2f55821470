"""Reading users' levels: meshes, and the scenes that editors save.

One of the `readers` turns a file into `Part`s: named nodes with their triangles. `level.py` sorts those into what
collides, what marks a place and what is left out. `scene.py` gives the result, with the landmarks of `places.py` and
the lifts, doors and water of `moving.py`. A plain build imports none of this.
"""
