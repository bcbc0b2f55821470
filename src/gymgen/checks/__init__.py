"""What proves a level: playing it, by machine or by hand, and auditing it."""
