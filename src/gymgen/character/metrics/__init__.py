"""Design rules: each size with its raw value, snapped value and reason."""
