"""Events: from a `Track` to a `Motion`, which says what the body did and when. No profile is involved.

`arcs` finds the parabolas, `bursts` the sudden speeds over the ground, and `steady` the steady rising and falling in
the air. `flights` joins those into times off the ground, `launches` finds the jumps made in mid-air, and `tucks` the
crouches there. `motion` holds all of these, and `oddities` finds what none of them explains.
"""
