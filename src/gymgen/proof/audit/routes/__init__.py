"""Stage 4: from crossings to routes, goals and findings.

It takes a `Survey`, the start, and the crossings of the stage before. It gives an `Audit`, in `result`.

1. `graph` joins the patches by their walks and crossings, and searches that with Dijkstra's algorithm.
2. `candidate_jumps` adds the possible jumps. It follows only those that would connect something new, which
   `unconnected_pairs` tells it. `connectors` adds the trips by lifts, and `zones` what water and the like may allow.
3. `reach` searches from the start three times, allowing one more grade each time. A patch's tier is that of the first
   search that gets there.
4. `goals` finds the floor on which each goal is reached, or with `touches` the jump that brushes it, and its route.
   A route is made of `legs`, which give its lines and its time.
5. `progression` does that again from each pickup, with one more ability.
6. `findings/` says what a designer should go and look at, in the words of `wording`.
7. `entrances` and `floor_map` give what the pictures draw.
"""
