"""Solids, their render shells and convex colliders, and lettering."""
