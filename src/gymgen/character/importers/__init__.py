"""Reads a character's movement out of a Unity, Godot or Unreal project. None of the project's code is ever run.

It takes files or folders of a game. It gives a profile's values, each with its file, its line and how sure it is, and
a list of the abilities that the project shows clues to. `reading.import_character` is the way in.

1. `project` finds the files.
2. The `unity`, `godot` or `unreal` reader lists the characters in them, and `choosing` picks the player.
3. That reader takes the body's size from the scene and the rest from the scripts. For Unity and Godot, `scripted`
   asks `code` what each number is used for, and falls back on `naming`, which goes by names alone. `clues` knows the
   names of abilities.
4. `reading` checks the values against the profile's schema, and `linked` turns them into a profile.

A wrong number makes every label false, so whatever the files do not settle is marked as a guess or left out.
"""
