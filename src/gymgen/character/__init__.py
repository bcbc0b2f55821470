"""Who moves: the profile, how it moves, and the sizes that suit it."""
