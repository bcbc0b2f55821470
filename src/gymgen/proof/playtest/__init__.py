"""A real character controller, on Rapier. It shares no formula with the bounds that it tests."""
