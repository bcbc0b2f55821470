"""The user's own player, run in their engine, as a second `Player` for the search.

1. `player_scene` finds the player among a Godot project's files, and `godot` starts Godot with `godot_adapter.gd`.
2. `connection` speaks to that adapter, which only builds solids, presses buttons and reports where the body is.
   docs/adapter.md has the protocol.
3. `stage` turns the world so that the player's forward lies along +Z.
4. `controls` finds what each button does, by experiment.
5. `player` makes of those a `Player`, which goes back to any state by playing again from its start.
"""
