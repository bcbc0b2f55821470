"""The kinds of link. Each is a `LinkKind`, with its traits and a way to place it, and a line in `table.py`.

One that the rooms leave no place for raises `DoesNotFit`, with the numbers. Any other mistake is a `BadValue`.
"""
