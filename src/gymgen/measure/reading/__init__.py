"""Reading: from recordings to one clean `Track`.

`rounding` restores rounded times, and refuses what is too coarse. `clock` chooses the rows to keep, and puts them on
the game's ticks. `track` joins the recordings, and cuts them at pauses and respawns. `unit_and_axis` refuses a
recording whose unit or up axis is not what it says, by where `pulls` finds gravity.
"""
