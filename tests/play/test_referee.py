"""`play` follows the rules that the audit does: it respawns, and withholds an ability until it is won."""

import pytest
from levels import box, level_file, slab
from support import built, profile

pytest.importorskip("rapier3d", reason="Rapier has no build for this platform")

from gymgen.character.motion.mover import Mover
from gymgen.jobs.mesh import MeshRequest
from gymgen.play.controls import Controls
from gymgen.play.session import Latest, Session
from gymgen.play.stage import Stage
from gymgen.proof.audit.audit import audit_of

SMALL_GYM = {"gym.stations": "steps"}
YARD = {"Yard": slab((-3, 9)), "spawn": (-2, 0, 0)}


def stage_of(level, *, gives=(), **settings):
    character = profile("hero", **SMALL_GYM, **settings)
    audit = audit_of(MeshRequest(gives=gives).scene(level_file(level), character), [Mover(character)])
    return Stage.of_mesh(built("hero", **SMALL_GYM, **settings), "level", audit, [])


def played(session, seconds, **controls):
    return [session.advance(Controls(seconds=1 / 60, **controls)) for _ in range(round(60 * seconds))]


def notices(frames):
    return [frame["notice"] for frame in frames if frame.get("notice")]


def farthest_x(frames):
    return max(frame["feet"][0] for frame in frames)


@pytest.mark.parametrize(
    "lava",
    [slab((2, 4)), box((2, 2.01), (0, 3), (-2, 2)), box((2, 4), (1.6, 3), (-2, 2))],
    ids=["flush floor", "thin curtain", "at the head"],
)
@pytest.mark.sweep
def test_touching_something_deadly_puts_one_back_at_the_spawn(lava):
    frames = played(Session(Latest(stage_of(YARD | {"deadly_lava_trigger": lava}))), 1.2, x=1, gait="sprint")

    death = next(frame for frame in frames if frame.get("notice"))
    assert "deadly_lava" in death["notice"]
    assert death["feet"][0] == pytest.approx(-2, abs=0.2)
    assert 1.3 < farthest_x(frames) < 2.2


@pytest.mark.parametrize(
    "lava", [slab((2, 4), -0.1), box((2, 4), (2, 3), (-2, 2))], ids=["under the floor", "over the head"]
)
@pytest.mark.sweep
def test_passing_close_to_something_deadly_does_no_harm(lava):
    frames = played(Session(Latest(stage_of(YARD | {"deadly_trigger": lava}))), 1.5, x=1)

    assert notices(frames) == [] and farthest_x(frames) > 5


@pytest.mark.parametrize(("drop_m", "is_survived"), [(3.9, True), (4.1, False)])
def test_a_fall_kills_from_the_limit(drop_m, is_survived):
    level = {"Top": slab((-3, 0)), "Low": slab((0, 12), -drop_m), "spawn": (-1, 0, 0), "goal": (3, -drop_m, 0)}
    session = Session(Latest(stage_of(level, fall_limit=4)))

    frames = played(session, 0.6, x=1) + played(session, 1)

    assert frames[-1]["feet"][1] == pytest.approx(-drop_m if is_survived else 0, abs=0.05)
    assert bool(notices(frames)) != is_survived


def double_jump_m(session):
    frames = played(session, 0.3) + played(session, 0.35, jump=True) + played(session, 0.05)
    frames += played(session, 1.2, jump=True)
    return max(frame["feet"][1] for frame in frames)


@pytest.mark.parametrize("pickup", [(1, 1, 0), box((1, 1.3), (0, 3), (-2, 2))], ids=["point", "volume"])
@pytest.mark.sweep
def test_an_air_jump_is_withheld_until_it_is_won_and_is_kept_after_a_death(pickup):
    level = YARD | {"Boots_trigger": pickup, "deadly_trigger": box((6, 7), (0, 3), (-2, 2))}
    session = Session(Latest(stage_of(level, gives=("air_jump=Boots*",), air_jumps=1)))

    before_m = double_jump_m(session)
    won, died = notices(played(session, 1.6, x=1))

    assert "air jump" in won and "deadly" in died
    assert before_m < 1.4 < 2 < double_jump_m(session)


def test_a_crouch_is_withheld_until_it_is_won():
    session = Session(Latest(stage_of(YARD | {"gives_crouch": (1, 0, 0)})))

    before = played(session, 0.2, crouch=True)[-1]
    played(session, 0.8, x=1)

    assert not before["crouched"]
    assert played(session, 0.2, crouch=True)[-1]["crouched"]


def test_a_pickup_volume_that_the_spawn_is_inside_is_won_at_once():
    level = YARD | {"Zone_trigger": box((-9, 9), (-2, 9), (-9, 9))}

    session = Session(Latest(stage_of(level, gives=("crouch=Zone*",))))

    assert played(session, 0.3, crouch=True)[-1]["crouched"]
