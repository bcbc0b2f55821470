"""Prints each speed promise as a ratio to its baseline, and exits 1 if one is broken: python tests/benchmark.py"""

import compileall
import itertools
import json
import statistics
import subprocess
import sys
import sysconfig
import tempfile
import time
from pathlib import Path

import numpy as np
from levels import dungeon, terrain, write_obj
from plans import grid_of_rooms, plan_file
from recordings import PLAIN, one_after_another, saved, wander
from support import ROOT, TOOLS

RUNS = 5
LIBRARIES = "import click, jinja2, numpy, shapely; from pydantic import BaseModel"  # Those that a build loads.
PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
"""
ACROBAT = """
height = 1.65
radius = 0.31
run_speed = 7.33
step_height = 0.28
jump_height = 1.26
time_to_apex = 0.29
coyote_time = 0.08
crouch_height = 0.99
crouch_lift = 0.59
mantle_reach = 1.22
dash = { speed = 12.41, time = 0.16, air = 2 }
glide = { fall_speed = 2.51 }
wall_jump = { up = 8.83, out = 4.51, same_wall = false, count = 2 }
"""
GYMGEN = (Path(sysconfig.get_path("scripts"), "gymgen"),)
scratch = tempfile.TemporaryDirectory()
folders = (Path(scratch.name, str(i)) for i in itertools.count())


def seconds(*command, cwd=scratch.name, stdin=""):
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True, cwd=cwd, input=stdin.encode())
    return time.perf_counter() - start


def build_command(grid="0.25m", profile="hero"):
    return (*GYMGEN, "build", "--profile", profile, "--grid", grid, "--out", next(folders))


def build(grid="0.25m"):
    return seconds(*build_command(grid))


def report(name, value, limit, unit, detail=""):
    print(f"{name:<44}{value:7.2f} {unit:<3} limit {limit:<6g}{detail}{'  OVER' if value > limit else ''}", flush=True)
    return value <= limit


def ratio(name, ours, baseline, limit, runs=RUNS):
    """The median of paired runs, so that a noisy machine cancels out."""
    pairs = [(ours(), baseline()) for _ in range(runs)]
    times = f"({statistics.median(a for a, _ in pairs):.2f} s / {statistics.median(b for _, b in pairs):.2f} s)"
    return report(name, statistics.median(a / b for a, b in pairs), limit, "x", times)


def peak_mb(*command):
    peak = subprocess.run([sys.executable, "-c", PEAK, *command], capture_output=True, check=True, cwd=scratch.name)
    return float(peak.stdout)


def memory(name, command, limit_mb):
    return sys.platform == "win32" or report(name, peak_mb(*command), limit_mb, "MB")


def building():
    yield ratio("build / importing its libraries", build, lambda: seconds(sys.executable, "-c", LIBRARIES), 3.5, 25)
    yield ratio("build on a 10x finer grid / build", lambda: build("0.025m"), build, 1.2)
    yield ratio(
        "--help / importing click",
        lambda: seconds(*GYMGEN, "--help"),
        lambda: seconds(sys.executable, "-c", "import click"),
        2,
    )
    yield memory("build, peak memory", build_command(), 150)


def planning():
    def build_of_rooms(across, along):
        plan = plan_file(*grid_of_rooms(across, along), name=Path(scratch.name, f"rooms_{across}.toml"))
        return lambda: seconds(*build_command(), "--level", plan, "--no-audit")

    yield ratio("build with 100 rooms / build", build_of_rooms(10, 10), build, 3)
    yield ratio("build with 400 rooms / with 100", build_of_rooms(20, 20), build_of_rooms(10, 10), 4, runs=3)


def verifying():
    command = build_command()
    seconds(*command)
    yield ratio("verify / build", lambda: seconds(*GYMGEN, "verify", command[-1]), build, 10, runs=3)
    acrobat = Path(scratch.name, "acrobat.toml")
    acrobat.write_text(ACROBAT, "utf-8")
    command = build_command(profile=acrobat)
    seconds(*command)
    yield ratio(
        "verify of an acrobat / its build",
        lambda: seconds(*GYMGEN, "verify", command[-1]),
        lambda: seconds(*build_command(profile=acrobat)),
        25,
        runs=3,
    )


def watching():
    """From the save to the end of the rebuild, for a change to the jump."""
    profile, heights = Path(scratch.name, "live.toml"), itertools.count(130, 10)
    profile.write_text('extends = "hero"', "utf-8")
    command = [*GYMGEN, "build", "--profile", profile, "--out", next(folders), "--watch"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as watcher:

        def rebuild():
            time.sleep(0.2)
            start = time.perf_counter()
            profile.write_text(f'extends = "hero"\njump_height = "{next(heights)} cm"', "utf-8")
            next(line for line in watcher.stderr if "Waiting" in line)
            return time.perf_counter() - start

        try:
            next(line for line in watcher.stderr if "Waiting" in line)
            yield ratio("watched rebuild / build", rebuild, build, 0.667)
        finally:
            watcher.kill()


def auditing():
    def level(name, parts):
        return write_obj(Path(scratch.name, f"{name}.obj"), {"level": np.concatenate(parts)})

    def audit(path, *options):
        return (*GYMGEN, "audit", path, "--profile", "hero", "--out", path.with_suffix(""), *options)

    def baked(path):
        agent = {"cs": 0.1, "ch": 0.05, "walkableHeight": 36, "walkableClimb": 7, "walkableRadius": 3}
        bake = ("node", ROOT / "tests/files/engines/node_tools.cjs", "bake")
        return seconds(*bake, cwd=TOOLS / "node", stdin=json.dumps({"path": str(path), "config": agent}))

    rooms, hills = level("rooms", dungeon(4, 3)), level("hills", terrain(200))
    indoors, outdoors = audit(rooms), audit(hills, "--from=0,9,0")
    if (TOOLS / "node").exists():
        yield ratio("audit of a dungeon / Recast's bake", lambda: seconds(*indoors), lambda: baked(rooms), 3)
        yield ratio("audit of 200 m of terrain / the same", lambda: seconds(*outdoors), lambda: baked(hills), 0.75, 3)
    else:
        print("audit / Recast's bake: not measured, since Recast is not installed. .ci/run installs it")
    yield memory("audit of that terrain, peak memory", outdoors, 1024)
    written_mb = sum(each.stat().st_size for each in hills.with_suffix("").glob("*")) / 2**20
    yield report("the same, written", written_mb, 25, "MB")
    larger = audit(level("more rooms", dungeon(12, 10)))
    yield ratio("audit of 10x the dungeon / audit", lambda: seconds(*larger), lambda: seconds(*indoors), 11, runs=1)


def measuring():
    play = wander(PLAIN | {"air_jumps": 1, "dash": {"speed": 20, "time": 0.15}}, seconds=180)
    hour = saved(one_after_another([play] * 20), Path(scratch.name, "hour.csv"))
    command, libraries = (*GYMGEN, "measure", hour), (sys.executable, "-c", "import numpy, scipy.optimize")
    yield ratio("measure an hour / importing numpy, scipy", lambda: seconds(*command), lambda: seconds(*libraries), 5)
    yield memory("measure an hour, peak memory", command, 300)


GROUPS = {
    "build": building,
    "plan": planning,
    "verify": verifying,
    "watch": watching,
    "audit": auditing,
    "measure": measuring,
}

if __name__ == "__main__":
    compileall.compile_dir(ROOT / "src", quiet=1)  # As an installed copy is.
    build()
    results = [holds for name in sys.argv[1:] or GROUPS for holds in GROUPS[name]()]
    sys.exit(0 if all(results) else 1)
