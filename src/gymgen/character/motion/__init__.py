"""How a character moves, and which tier a move belongs to."""
