"""Reading a character's profile: files, inheritance and validation."""
