"""The gym's stations: one file for each, with its trials."""
