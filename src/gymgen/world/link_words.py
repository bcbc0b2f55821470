"""A planned level's links in words, as the terminal and the sheet list them."""

from gymgen.world.level import Level, LevelLink, Trial

LINK_HEADINGS = ("Link", "By", "Tier", "Built as")
_AFTER_A_SIZE = {"stairs": "risers", "door": "wide", "corridor": "wide"}  # By the obstacle. Any other gives its name.
_ONE_MOVE = {"gap": "jump", "ledge": "block"}  # By the obstacle.


def _moves_text(level: Level, link: LevelLink, hardest: Trial) -> str:
    mover = level.cast.lead
    obstacle = hardest.obstacle
    size = mover.profile.notation.show(obstacle.size, obstacle.measure)
    if not obstacle.jump or not hardest.verdict.passable:
        back = f", {link.way_back} going back" if link.way_back not in (None, link.tier) else ""
        return f"{size} {_AFTER_A_SIZE.get(obstacle.kind, obstacle.kind)}{back}"
    count = len(link.trials)
    parts = [f"{count} {_ONE_MOVE[obstacle.kind]}{'s' if count > 1 else ''}", f"the hardest {size}"]
    if link.needs:
        parts.append(f"a gate for {link.needs}")
    needs = mover.needs_of(hardest.verdict)
    if needs not in ((), (link.needs,)):
        parts.append(f"passed with {' + '.join(needs)}")
    if link.way_back not in (None, link.tier):
        parts.append(f"{link.way_back} going back")
    return ", ".join(parts)


def time_rows(level: Level) -> list[tuple[str, ...]]:
    """Returns a table of the seconds from each start to each goal, headings first, or no rows if none are known."""
    goals = [room for room in level.rooms if room.is_goal]
    spawn_names = {room.id: room.spawn_name for room in level.rooms}
    rows = [
        (spawn_names[start], *("no route" if (s := times_s[goal.id]) is None else f"{s:.1f} s" for goal in goals))
        for start, times_s in level.times_s.items()
    ]
    return [("From", *(f"to {goal.name}" for goal in goals)), *rows] if rows else []


def link_row(level: Level, link: LevelLink) -> tuple[str, str, str, str]:
    """Returns what goes under each of `LINK_HEADINGS`."""
    built_as = link.kind.built_as or (_moves_text(level, link, link.hardest) if link.hardest else "")
    return f"{level.room_names[link.start]} to {level.room_names[link.end]}", link.kind.name, link.tier, built_as
