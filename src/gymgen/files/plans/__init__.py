"""A level's plan, read from its file; and the plans that are shipped."""
