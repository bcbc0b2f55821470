"""The kit: one file for each family of pieces."""
