"""Writing meshes: one file for each format, and one table of them.

`scene.py` turns a level or a piece into a `Model`, and each format's `files(model)` returns bytes by path.
"""
