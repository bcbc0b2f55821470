"""What a designer should go and look at.

Each of `one_way`, `uncertain`, `passages` and `unreachable` takes an `Inspection`, and yields the `Finding`s of its
kinds. `table` runs them all, merges those at one place, and ranks them by the area at stake. `changes` compares two
characters in the same way. `areas` and `roofs` say which floors are worth a finding.
"""
