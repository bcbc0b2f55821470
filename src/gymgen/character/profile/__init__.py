"""A profile: its schema, its units, its files and their inheritance."""
