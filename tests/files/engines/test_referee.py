"""The bounds, held against PhysX and Jolt."""

import json
from pathlib import Path

import pytest
from files.engines.referee import refereed
from support import built, manifest_in, profile, random_settings, small_settings

import gymgen

CHARACTERS = {
    "hero": lambda: built("hero"),
    **{f"seed{seed}": lambda seed=seed: gymgen.build(profile(**random_settings(seed))) for seed in range(20, 26)},
    **{f"small{seed}": lambda seed=seed: gymgen.build(profile(**small_settings(seed))) for seed in range(2)},
}


@pytest.mark.parametrize("name", CHARACTERS)
@pytest.mark.slow
def test_every_firm_label_is_true_in_physx_and_jolt(name):
    gymgen.write(CHARACTERS[name](), "out", formats=["glb"])
    held = refereed("out")

    assert len(held) > 70
    assert [attempt for attempt, is_true in held.items() if not is_true] == []


@pytest.mark.parametrize("seed", range(30, 34))
@pytest.mark.slow
def test_the_narrow_labels_of_physx_are_true_in_physx(seed):
    settings = random_settings(seed)
    settings |= {"controller": "physx", "step_height": settings["step_height"] or 0.3, "grid": 0.01}
    gymgen.write(gymgen.build(profile(**settings)), "out", formats=["glb"])
    held = refereed("out")

    assert len(held) > 35 and any(trial.get("by_controller") for trial in manifest_in("out")["trials"])
    assert [attempt for attempt, is_true in held.items() if not is_true] == []


@pytest.mark.slow
def test_the_referee_finds_a_false_label_of_either_kind():
    gymgen.write(built("hero"), "out", formats=["glb"])
    manifest = manifest_in("out")
    swapped = {"gap_challenging": "impossible", "ledge_impossible": "challenging"}
    manifest["trials"] = [each | {"tier": swapped[each["id"]]} for each in manifest["trials"] if each["id"] in swapped]
    Path("out/manifest.json").write_text(json.dumps(manifest), "utf-8")

    assert list(refereed("out").values()) == [False] * 4
