"""What a designer should go and look at.

Each of `traps`, `one_way`, `uncertain`, `passages` and `unreachable` takes an `Inspection`, and yields the `Finding`s
of its kinds. `table` runs them all, merges those at one place, and ranks them by the area at stake. `changes` compares
two characters in the same way. `areas`, `roofs` and `sealed` say which floors are worth a finding.

`limits` and `barriers` name the thing to fix, with its size and the character's limit. `reasons` does that for a goal.
"""
