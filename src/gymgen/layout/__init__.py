"""Arranging stations into the gym, and pieces into the showroom."""
