"""The kinds of link. Each is a function from a `Draft` and a `PlanLink` to a `Way`, and a line in `table.py`.

One that cannot be built raises `BadValue`, with the numbers and the cure.
"""
