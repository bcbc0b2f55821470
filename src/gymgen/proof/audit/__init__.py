"""What a character can reach in any mesh.

`audit.py` runs the stages, each of which makes a new value from those before it:

1. `scene` decides what is solid and where the markers are, and `tiles` which squares of the level are in play.
2. `columns` samples those as spans of solid on a grid. `faces` keeps the triangles, for every size that decides a tier.
3. `ground` grades each span's slope, headroom and steps, and `walls` its elbow room. `patches` groups the spans.
4. `brinks` finds the edges of floors, where every jump starts or ends. `sure_moves` finds the moves that will work,
   each measured by `measuring`. `possible_moves` finds those that might, with `flight` to rule out the blocked ones.
5. `reach` searches the graph of patches and moves, and `goals` finds the route to each goal.
6. `findings` and `changes` say what to look at, and `pictures/` draws it.

Wherever a stage must round, a sure move is rounded against the player and a possible one for the player. So an error
can only make an answer uncertain.
"""
