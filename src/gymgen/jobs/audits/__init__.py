"""Auditing all the levels of a project, and saying what has changed since they were last accepted.

`entries.py` reads the `[[audit]]` tables of `gymgen.toml`. `running.py` audits each level that has changed, and gives
a `summary` of it. `accepted.py` keeps those, and `changes.py` compares them. `panel.py` lists one level for an editor.
"""
