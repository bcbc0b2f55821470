"""The page, in a real browser, with real key presses."""

from pathlib import Path

import pytest
from support import built

TRIALS = {trial.id: trial for trial in built("hero").gym.trials}
FINE_M = built("hero").metrics.grid.fine_m
EDGE_M = (TRIALS["gap_comfortable"].start[2] + built("hero").metrics.sizes.approach) * FINE_M


@pytest.fixture
def game(address, page):
    page.goto(address)
    until(page, "grounded")
    return page


def until(page, condition):
    names = "{ feet: [x, y, z] = [], grounded, crouched, replaying, profile }"
    page.wait_for_function(f"() => {{ const {names} = window.gymgen ?? {{}}; return {condition}; }}")
    return page.evaluate("() => gymgen.feet")


def choose(page, trial, button):
    page.keyboard.press("m")
    page.click(f"#trial-{trial} .{button}")
    until(page, f"Math.abs(x - {TRIALS[trial].start[0] * FINE_M}) < 0.05")


def run_and_jump(page, trial):
    choose(page, trial, "trial")
    page.keyboard.down("w")
    until(page, f"z > {EDGE_M - 1.3}")
    page.keyboard.down("Space")
    until(page, "!grounded")
    feet = until(page, "grounded")
    page.keyboard.up("w")
    return feet


def test_the_comfortable_gap_is_cleared_and_the_jump_is_read_out(game):
    _, y, z = run_and_jump(game, "gap_comfortable")

    assert abs(y) < 0.15 and z > EDGE_M + 2.2
    assert float(game.inner_text("#height").removesuffix(" m")) == pytest.approx(1.25, abs=0.2)
    assert float(game.inner_text("#distance").removesuffix(" m")) == pytest.approx(3.55, abs=0.3)


def test_the_impossible_gap_is_fallen_into_and_r_starts_again(game):
    game.keyboard.down("Shift")

    assert run_and_jump(game, "gap_impossible")[1] < -2
    game.keyboard.press("r")
    until(game, f"Math.abs(y) < 0.05 && z < {EDGE_M - 3}")


def test_a_replay_shows_a_winning_run(game):
    choose(game, "gap_challenging", "replay")

    assert "winning run" in game.inner_text("#notice")
    assert until(game, "!replaying")[2] > EDGE_M + 5.75


def test_a_save_swaps_the_gym_in_place_and_a_bad_one_shows_its_error(game):
    game.keyboard.down("w")
    until(game, "z > 1")
    game.keyboard.up("w")
    game.wait_for_function("() => gymgen.velocity[1] === 0 && gymgen.readout.speed === '0 m/s'")
    before = until(game, "true")
    Path("mine.toml").write_text('extends = "hero"\n"<i>x</i>" = 1', "utf-8")
    game.wait_for_selector("#error")
    assert "no setting called '<i>x</i>'" in game.inner_text("#error")
    assert game.text_content("#name") == "<b>Ann</b>"

    Path("mine.toml").write_text('extends = "hero"\njump_height = 2', "utf-8")
    assert until(game, "profile.jump_height === 2") == pytest.approx(before, abs=0.03)
    assert game.is_hidden("#error")
    game.keyboard.down("Space")
    until(game, "y > 1.7")


def test_a_gamepad_moves_and_crouches(game):
    pad = "{ mapping: 'standard', axes: [1, 0, 0, 0], buttons: [{}, { pressed: true }] }"
    game.evaluate(f"() => {{ navigator.getGamepads = () => [null, {pad}]; }}")

    until(game, "crouched && x < -0.5")  # The player's right is -X.
