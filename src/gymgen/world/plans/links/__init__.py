"""The kinds of link. Each is a `LinkKind` in a file here, and one line in `table.py`.

A kind's `place` function takes a `Draft` and a `PlanLink`. It makes a `Proposal` for each place where the link could
go, the best first, and returns the one that `draft.first_fit` picks. If the rooms leave no place for the link, it
raises `DoesNotFit` with the numbers. Any other mistake is a `BadValue`.

The kinds share `entrances.py` (going through a room's edge), `ascent.py` (rising to a higher room) and `sizing.py`
(making a gap or a ledge as hard as the plan asks).
"""
