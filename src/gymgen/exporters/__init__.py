"""Turning a build into the bytes of its files."""
