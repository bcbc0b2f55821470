"""Reads a character out of a Unity project.

It takes the project's text prefabs, scenes and assets, its C# scripts and its settings. It gives each GameObject with
a character's body, or else each asset of movement settings, as a candidate for the player, which can then be read.

`documents` parses Unity's YAML, and `assets` turns a file into objects with its prefab instances expanded. `hierarchy`
finds the bodies among them, and `body` measures one. `scripts` gathers the code that moves it, with the states and
settings that `related` finds. `character` puts those together, and `reader` lists the candidates.
"""
