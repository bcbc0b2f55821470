"""One file for each station, or family of them. `gym/table.py` lists them."""
