"""One function for each thing that a user asks for. All policy is here, and nothing here prints.

`cli` and `api` are two thin faces on these: one has flags and printing, and the other has names for scripts. A request
holds only what the user typed, and reads no file until it is used, so that it can be used again after each save.
"""
