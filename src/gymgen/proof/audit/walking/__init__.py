"""Stage 2: where the character can stand, and where it can walk.

It takes the `Columns` and a character. It gives a `Survey`, in which every span has a grade as a place to stand, and
the spans are grouped into patches that are joined by graded walks.

1. `body` puts the character's limits in the form that the stages ask for.
2. `ground` grades each span by its slope and its headroom, and each step to a neighbour by its height.
3. `clearance` grades each span by the room between the walls round it.
4. `patches` groups neighbouring spans of one grade into *patches* a few metres across, and finds the easiest walk
   between each two that touch. Routes are searched among patches, of which there are far fewer than spans.
5. `slides` finds where a body ends that comes down on a slope too steep to stand on.

Recast shrinks its floors by the agent's radius. Here a span near a wall is graded instead, since a squeeze has tiers.
"""
