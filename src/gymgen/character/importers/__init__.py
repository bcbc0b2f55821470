"""From a game project to profile values, each with its origin. No code of the project is ever run."""
