"""Where the character can stand and walk."""
