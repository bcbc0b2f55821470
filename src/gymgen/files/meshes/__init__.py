"""Reading users' meshes.

A reader turns a file into `Part`s: named nodes with their triangles. `level.py` sorts those into what collides, what
marks a place and what is left out, and `scene.py` gives the result in metres, with the landmarks of `places.py`.
A plain build imports none of this.
"""
