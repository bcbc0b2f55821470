"""Finds what the numbers in a character's scripts are used for, without running them.

It takes C#, GDScript or C++ source, with the numbers that an editor saved over its fields. It gives gravity, the
jump, the speed of each gait and clues to abilities. A number is known by its use and not by its name, so a
`jump_height` that is assigned to `velocity.y` is a velocity.

The method has three stages:

1. Parse. `parsing` and `expressions` flatten each language into the same list of `statements`.
2. Evaluate. `evaluator` traces an expression back through assignments to the `terms` that it can be worth, such as
   "6, times an unknown, times the timestep". `script_index` finds the assignments, and `library_calls` knows the
   engines' functions.
3. Interpret. `body_motion` and `vertical_changes` list the terms that move the body. From those `uses`, `speeds` reads
   the gaits, `vertical` reads `gravity` and the `jump`, `timers` reads durations and `abilities` finds clues.
   `footing` says whether a jump needs the floor, and `interference` whether other lines act on the velocity too.

Where the uses of a number disagree, or one was not understood, the value is marked as a guess.
"""
