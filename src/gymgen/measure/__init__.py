"""How a character moves, from recordings of where its feet were.

`measurement.py` runs the stages:

1. `track` cleans the rows, finds the tick, and cuts at respawns. `frame` refuses a wrong unit or up axis.
2. `arcs` fits a parabola to each stretch under steady gravity, and `bursts` finds those far faster than a run.
3. `flights` joins arcs into times off the ground, with their launches. `motion` holds all of these.
4. `gaits`, `jump` and `abilities` each give profile values. Ordinary play is full of bumps and half-pushed sticks, so
   a value is what many separate samples agree on (`samples`), and never their mean.
5. `findings` compares the play with a profile, and `trials` with a gym. `profile_text` and `page` write it down.
"""
