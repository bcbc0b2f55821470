"""One folder for each engine's pack. A pack's scripts are ordinary source files there, copied as they are."""
