import pytest
from support import SEEDS, profile

import gymgen
from gymgen.character.motion.arc import Arc
from gymgen.character.motion.mover import Mover
from gymgen.character.motion.tiers import Obstacle

UNIT_M = 0.01905


def stepped_air_time_s(character, landing_m, step_s=1e-4):
    height, speed, time_s = 0, character.jump_velocity, 0
    while speed > 0 or height > landing_m:
        gravity = character.gravity * (1 if speed > 0 else character.fall_gravity_multiplier)
        speed = max(speed - gravity * step_s, -character.terminal_fall_speed)
        height, time_s = height + speed * step_s, time_s + step_s
    return time_s


@pytest.mark.parametrize("landing_m", [1.0, 0.0, -60.0], ids=["ledge", "flat", "terminal"])
def test_air_time_agrees_with_a_fall_stepped_in_small_increments(landing_m):
    hero = profile("hero")

    assert Arc.of(hero).air_time_s(landing_m=landing_m) == pytest.approx(stepped_air_time_s(hero, landing_m), abs=1e-3)


@pytest.mark.parametrize("source", SEEDS)
@pytest.mark.parametrize("integrator", ["gravity-first", "midpoint", "move-first"])
def test_the_apex_is_the_highest_tick(source, integrator):
    character = profile(source, integrator=integrator)
    heights, speed, tick_s = [0], character.jump_velocity, 1 / character.tick_rate
    for _ in range(200):
        after = speed - character.gravity * tick_s
        moving = {"gravity-first": after, "midpoint": (speed + after) / 2, "move-first": speed}[integrator]
        heights.append(heights[-1] + moving * tick_s)
        speed = after

    assert gymgen.get_metrics(character)["apex"].value == pytest.approx(max(heights))


@pytest.mark.parametrize(
    ("kind", "size", "rise", "measured_limit"),
    [
        ("gap", 6.70, 0, 6.72),
        ("ledge", 1.55, 0, 1.62),
        ("step", 0.37, 0, 0.64),
        ("door", 0.60, 0, 0.64),
        ("ceiling", 1.84, 0, 1.88),
    ],
)
def test_the_limits_of_three_physics_libraries_fall_in_the_uncertain_band(kind, size, rise, measured_limit):
    hero = Mover(profile("hero", crouch_height="none"))

    assert {hero.judge(Obstacle(kind, each, rise)).tier for each in (size, measured_limit)} == {"uncertain"}


@pytest.mark.parametrize("kind", ["gap", "ledge", "step", "slope", "door", "corridor", "ceiling"])
def test_the_tier_changes_at_each_bound(kind):
    hero = Mover(profile("hero", crouch_height="none"))
    band = hero.band(kind)
    harder = -0.001 if band.is_opening else 0.001
    sizes = [size + nudge for size in (band.comfortable, band.sure, band.never) for nudge in (0, harder)]

    assert [hero.judge(Obstacle(kind, size)).tier for size in sizes] == [
        *("comfortable", "challenging", "challenging", "uncertain", "uncertain", "impossible")
    ]


@pytest.mark.parametrize(
    ("source", "settings", "kind", "always", "never"),
    [
        ("unreal-tournament", {}, "ledge", 64, 72),
        ("half-life", {"crouch_lift": 0}, "ledge", 42, 48),
        ("half-life", {}, "ledge", 60, 66),
        ("unreal-tournament", {}, "ceiling", 83, 55),
        ("unreal-tournament", {}, "corridor", 48, 46),
    ],
)
def test_published_limits_hold(source, settings, kind, always, never):
    mover = Mover(profile(source, **settings))

    assert mover.judge(Obstacle(kind, always * UNIT_M)).passable
    assert mover.judge(Obstacle(kind, never * UNIT_M)).tier == "impossible"


@pytest.mark.parametrize(("lift", "published"), [(0, 239), (18, 259)])
def test_half_lifes_published_gaps_are_between_the_bounds(lift, published):
    band = Mover(profile("half-life", crouch_lift=lift)).band("gap")

    assert 0.9 * published < band.sure / UNIT_M < published < band.never / UNIT_M < 1.2 * published


def test_a_move_asks_for_the_least_that_will_do():
    hero = Mover(profile("hero", air_jumps=1))
    verdicts = [hero.judge(Obstacle("gap", width)) for width in (3.5, 5.5, 7, 10)]

    assert [(each.speed_mps, each.needs) for each in verdicts] == [
        (5.5, ()),
        (8, ()),
        (5.5, ("air_jump",)),
        (8, ("air_jump",)),
    ]


def test_barriers_allow_for_abilities_in_combination():
    alone = [{"air_jumps": 1}, {"mantle_reach": 1}, {"crouch_lift": 0.4}]
    together = Mover(profile("hero", **{key: value for each in alone for key, value in each.items()}))

    assert together.band("ledge").never > 2 * 1.25 + 1 + 0.4
    assert all(Mover(profile("hero", **each)).band("gap").never < together.band("gap").never for each in alone)


@pytest.mark.parametrize("fact", [{"shape": "box"}, {"air_step": False}, {"integrator": "midpoint"}])
def test_a_stated_fact_narrows_the_uncertain_band(fact):
    told, plain = (Mover(profile("hero", **each)).band("ledge") for each in (fact, {}))

    assert plain.sure <= told.sure < told.never < plain.never


def test_a_ceiling_is_sure_only_once_it_clears_a_step_higher_than_the_radius():
    # PhysX needed 0.32 m above the head for this body.
    assert Mover(profile(radius=0.22, step_height=0.52)).band("ceiling").sure > 1.8 + 0.32


def test_a_measurement_replaces_the_estimate_and_is_marked():
    metrics = gymgen.get_metrics(profile("hero", **{"measured.widest_gap": 6.5}))
    verdicts = [metrics.cast.lead.judge(Obstacle("gap", width)) for width in (5, 6.5, 6.8, 7.25, 8)]

    assert [(each.tier, each.measured) for each in verdicts] == [
        *[
            ("challenging", False),
            ("challenging", True),
            ("uncertain", False),
            ("impossible", True),
            ("impossible", False),
        ]
    ]
    assert (metrics["gap_sure"].measured, metrics["gap_challenging"].value, metrics.warnings) == (True, 6.5, ())


@pytest.mark.parametrize(("ledge", "warns"), [(2.1, False), (2.3, True)])
def test_a_measurement_far_past_the_bounds_asks_about_an_ability(ledge, warns):
    warnings = gymgen.get_metrics(profile("hero", **{"measured.ledge": ledge})).warnings

    assert any("ability missing" in each for each in warnings) is warns
