"""The kit: one file for each family of pieces. `catalogue.FAMILIES` is their table."""
