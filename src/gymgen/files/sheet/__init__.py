"""`sheet.html`: the metrics on one self-contained page, with drawings to scale.

`page.py` fills the template with the text of `tables.py`, and with the drawings that the other modules make on an
`svg.Drawing`. All markup is in the templates, which escape every value.
"""
