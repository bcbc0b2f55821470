"""Telling a progress bar how far some work has got."""

from collections.abc import Callable

Progress = Callable[[float], None]  # It is called with the share of the work that is done, from 0 to 1.


def part_of(progress: Progress, start: float, end: float) -> Progress:
    """Returns the `Progress` of a step that takes the whole from `start` to `end`."""
    return lambda share: progress(start + (end - start) * share)
