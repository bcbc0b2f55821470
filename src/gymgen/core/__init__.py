"""Errors, units and the grid."""
