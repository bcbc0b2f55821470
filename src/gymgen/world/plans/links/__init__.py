"""The kinds of link. Each is a function from a `Draft` and a `PlanLink` to a `Way`, and a line in `table.py`.

One that the rooms leave no place for raises `DoesNotFit`, with the numbers. Any other mistake is a `BadValue`.
"""
