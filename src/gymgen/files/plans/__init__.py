"""Takes the name or the path of a plan, and gives a `Plan` for `world.plans` to lay out.

`finding` finds the file, which may be one of those in `shipped/`. `reading` goes through its tables, with `values` to
read each key and `names` to make the ids. Whether the rooms and the links fit together is not checked here.
"""
