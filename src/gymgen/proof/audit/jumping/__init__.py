"""Stage 3: the jumps, climbs and drops between floors.

It takes a `Survey`. It gives `Crossing`s, each of which leads from one patch to another and has a tier. Every one
starts or ends at the edge of a floor, so `floor_edges` finds those first, and `facing_pairs` those that face each
other. Then there are two searches, which round in opposite directions.

A *sure* crossing will work. `sure_lines` proposes straight lines between floors, easiest first. `sure_crossings`
measures a few for each two floors: the floor to run up and to land on (`runways`), and what is in the way of the body
(`air_space`). `verdicts` gives those sizes the tier that the sheet would. `stairs` adds the flights that must be
jumped.

A *possible* crossing might work, at the best speed and with every ability. `possible_jumps` lists all that are in
range, and `flight` rules out those that walls and ceilings surely block. There are far too many to follow them all, so
the next stage chooses which, by what is still unconnected. Last, `ledges` takes the gap off each jump that has none.
"""
