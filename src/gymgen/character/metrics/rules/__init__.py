"""The design rules, by subject. Constants in body heights are the usual figure for a 1.8 m human."""
