"""Measuring how a character moves, from recordings of where its feet were.

It takes recordings: rows of a time, a position and perhaps whether the body was on the ground. It may also take a
profile to check, and the gym that was played. It gives a `Measurement`: a profile's values with the evidence for each,
what was never shown, and what the player did that a profile calls impossible.

`measurement.measure` runs the first five stages. Each is a folder, and imports only those before it.

1. `reading` makes one clean `Track`. It puts times back on the game's ticks, thins the rows until gravity shows through
   their rounding, and cuts the track at pauses and respawns. It refuses a wrong unit or up axis.
2. `events` finds what the body did, as a `Motion`. It fits a parabola to each stretch under steady gravity, finds
   bursts of speed and steady rises and falls, joins those into flights, and finds the jumps made in mid-air.
3. `fitting` turns that into values. Ordinary play is full of bumps and half-pushed sticks, so a value is what many
   separate samples agree on, and never their mean. What was never shown is listed as missing, and is not guessed.
4. `trials` lays the track on the gym, and judges each try at each trial. A pass beside an honest failure is a limit.
5. `checking` holds the motion against a profile. What the given profile calls impossible is a finding. What even the
   measured profile calls impossible goes into its `unmodelled`.
6. `reporting` writes the measurement as a profile to edit, and as a page of jumps.

To fit a profile to motion that comes from anywhere else, make a `Track` of it, and pass `Motion.of(track)` to
`fitting.fit.fit_values`.

Every stage works on whole arrays. A *row* is one position, and a *step* is from one row to the next. `stretches` holds
ranges of steps, and `clusters` groups the samples that agree.
"""
