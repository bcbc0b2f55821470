"""Fitting: from a `Motion` to a profile's values, each with the evidence for it.

`gaits`, `jump` and `abilities` each fit some values, and `fit` collects them. `settings` makes a profile of them, and
lists what was never shown. Nothing here knows where the motion came from, and nothing judges it.
"""
