"""Reads a character out of an Unreal project.

It takes the project's C++ source, its Unreal 5 Blueprints and its `DefaultEngine.ini`. It gives each character class
and Blueprint as a candidate for the player, which can then be read.

Unreal moves every character with the same component, so the job is to find that component's `settings`. They start as
the engine's defaults. `construction` replays the C++ of the `classes` over them, and `overrides` applies the
`blueprints`, whose binary files `package` and `properties` read with a `cursor`. `profile` then converts them to a
profile's values. `character` runs those steps, and `reader` lists the candidates.
"""
