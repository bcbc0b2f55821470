"""One file for each station, or family of them. `layout.SIDES` is their table."""
