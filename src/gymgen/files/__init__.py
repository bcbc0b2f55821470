"""How a build is written and read."""
