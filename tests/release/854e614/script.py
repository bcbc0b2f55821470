"""A user's script on every name and argument of this release's Python API."""

import warnings
from pathlib import Path

import gymgen
from gymgen import Build, GymgenError, Metric, Metrics, Profile

hero = gymgen.load_profile(source="hero", overrides={"jump_height": 1.5, "grid": "0.25m"})
assert isinstance(hero, Profile)
assert (hero.name, hero.height, hero.jump_height, hero.kit.module, hero.rules.gap_comfort) == (
    *("hero", 1.8, 1.5, None, 0.65),
)

metrics = gymgen.get_metrics(profile=hero, cast=[gymgen.load_profile("kid")])
assert isinstance(metrics, Metrics) and isinstance(metrics["door_width"], Metric)
assert {"gap_sure", "ledge_never", "module"} <= {metric.id for metric in metrics}
assert metrics["door_width"].value >= metrics["door_width"].raw and "body width" in metrics["door_width"].rule

built = gymgen.build(profile=hero, cast=())
assert isinstance(built, Build) and built.metrics["door_width"].value == 1
assert list(built.warnings) == list(built.metrics.warnings) == []

paths = gymgen.write(build=built, folder="scripted", formats=["glb"], engine=None, force=False)
assert Path("scripted/kit/doorway.glb") in paths and all(path.is_file() for path in paths)
assert Path("pack/gym.tscn") in gymgen.write(built, Path("pack"), engine="godot")

Path("scripted/gym.glb").write_bytes(b"mine")
with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    gymgen.write(built, "scripted", formats=["glb"])
assert [each.category for each in caught] == [UserWarning]

try:
    gymgen.load_profile("nobody")
except GymgenError as error:
    assert "nobody" in str(error)
else:
    raise AssertionError("an unknown profile is refused")
