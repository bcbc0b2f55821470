"""`sheet.html`: the metrics on one self-contained page, with drawings to scale."""
