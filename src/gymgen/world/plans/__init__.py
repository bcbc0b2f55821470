"""Makes a level from a plan, in which the rooms stay where they are put and the links are sized for the character.

It takes a `Plan` (rooms, the links between them, and kit pieces to put in them), a character's metrics and its kit.
`layout.layout_of` gives a `Level` and the pieces that it adds to the kit, or refuses with a fix for each fault.

The method has four steps.

1. `room_map` finds which rooms are over each cell, and where the walls stand.
2. `arrangement` places the pieces and then the links, one at a time. Each kind of link in `links/` makes a `Proposal`
   for every place where it could go. The `Draft` accepts the first that clashes with nothing placed before it.
3. If something has no place, `cures` tries small `edits` of the plan until one gives it a place, and that is the fix.
4. Otherwise `shell` builds the floors, walls and roofs around the links, and `layout` names everything.

An audit of the level may then find a short cut. `precautions` offers changes to the plan that may close it.

A plan's file counts in modules and storeys. Here, x and z are counted in cells, which are half a module square. Every
height, and any length with no unit in its name, is in counts of the fine grid.
"""
