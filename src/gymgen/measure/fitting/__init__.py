"""Fitting: from a `Motion` to a profile's values, each a `MeasuredValue` with the evidence for it.

`gaits`, `full_jump` and `taps` find the character's speeds, its jump and its short hops, and `jump_kinds` counts the
jumps of each kind. `speeds`, `jump`, `abilities`, `crouch` and `dash` each give some values, and `fit` runs them all.
`settings` makes a profile of the values, and lists what was never shown. `unsettled` lists what was seen but gave no
value. Nothing here knows where the motion came from, and nothing judges it.
"""
