"""The graph of floors, the route to each goal, and the findings."""
