"""Finding out whether a label, or a level, is true."""
