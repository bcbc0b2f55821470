"""Trials: from a `Motion` and the gym that it was played in, to what was passed and failed, and the limits so shown.

`gym` lays the track on the gym's floors, and finds each trial's lane. `lane` judges each try in one lane. `limits`
turns the passes and the honest failures into a profile's `[measured]` values.
"""
