"""One reader for each format of level. Each takes a `LevelFile`, and gives its `Contents` in the file's own axes.

`table.py` lists them. A reader only says what the file holds. What that means for the character is decided after it.
"""
