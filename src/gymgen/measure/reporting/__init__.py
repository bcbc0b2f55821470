"""Reporting: from a `Measurement` to text. `profile_text` gives the profile, and `page` the page of jumps."""
