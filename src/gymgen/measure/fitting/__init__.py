"""Fitting: from a `Motion` to a profile's values, each a `MeasuredValue` with the evidence for it.

`gaits` and `full_jump` find the character's speeds and its jump. `speeds`, `jump`, `abilities` and `dash` each give
some values, and `fit` runs them all. `settings` makes a profile of the values, and lists what was never shown. Nothing
here knows where the motion came from, and nothing judges it.
"""
