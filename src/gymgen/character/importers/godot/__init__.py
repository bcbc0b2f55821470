"""Reads a character out of a Godot 4 project.

It takes the project's `.tscn` scenes, `.tres` resources, scripts and `project.godot`. It gives each `CharacterBody3D`
as a candidate for the player, which can then be read.

`text_format` parses a file into sections, and `scenes` joins those into trees of nodes with instances expanded.
`shape` measures a body's collision shape, `scripts` gathers the code that moves it, and `reader` puts the two together
with the engine's defaults.
"""
