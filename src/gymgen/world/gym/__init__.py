"""The gym: a level of stations, each of which tests one kind of obstacle."""
