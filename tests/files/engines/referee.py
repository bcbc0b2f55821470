"""Playing a built gym's labels in PhysX and Jolt, with a plain jump or a crouch."""

import json
import subprocess
from pathlib import Path

import numpy as np
import trimesh
from support import manifest_in, program, tool

WINDOWS_S = {"comfortable": 0.2, "challenging": 0.08}


def _character(profile, *, crouched):
    height = profile["crouch_height"] if crouched else profile["height"]
    return {
        "height": max(height, 2.01 * profile["radius"]),  # Neither library takes a capsule with no straight part.
        "radius": profile["radius"],
        "stepHeight": profile["step_height"],
        "maxSlope": profile["max_slope"],
        "jumpHeight": profile["jump_height"],
        "timeToApex": profile["time_to_apex"],
        "coyoteTime": profile["coyote_time"],
        "fallGravityMultiplier": profile["fall_gravity_multiplier"],
        "terminalFallSpeed": profile["terminal_fall_speed"] or 1e9,
    }


def _near(triangles, trial, margin):
    ends = np.array([trial["start"], trial["goal"]])[:, ::2]
    plan = triangles[:, :, ::2]
    overlaps = (plan.max(axis=1) >= ends.min(axis=0) - margin) & (plan.min(axis=1) <= ends.max(axis=0) + margin)
    return triangles[overlaps.all(axis=1)]


def _requests(trial, profile, triangles):
    """A promise is tried as stated, and a barrier with all that there is. Each gets its least favourable settings."""
    is_barrier = trial["tier"] == "impossible"
    crouched = trial["needs"] == ["crouch"] or (is_barrier and trial["kind"] == "ceiling" and profile["crouch_height"])
    if trial["tier"] == "uncertain" or (trial["needs"] and not crouched):
        return
    worst_integrator = "move-first" if is_barrier else "gravity-first"
    request = {
        "triangles": _near(triangles, trial, profile["height"]).ravel().tolist(),
        "character": _character(profile, crouched=crouched),
        **{key: trial[key] for key in ("start", "goal", "jump")},
        "speed": (profile["sprint_speed"] or profile["run_speed"]) if is_barrier else trial["speed"],
        "hz": profile["tick_rate"],
        "skin": profile["skin"],
        "airStep": profile["air_step"],
        "integrator": {"any": worst_integrator, "midpoint": "exact"}.get(profile["integrator"], profile["integrator"]),
        "phases": 2,
        "exhaustive": (trial["tier"], trial["kind"]) == ("comfortable", "gap"),
    }
    if profile["controller"] == "physx":
        is_timed = trial["kind"] == "gap" and not is_barrier
        yield request | {"engine": "physx", "physxClimbing": "eCONSTRAINED", "exhaustive": is_timed}
        return
    yield request | {"engine": "jolt"}
    yield request | {"engine": "physx", "physxClimbing": "eEASY" if is_barrier else "eCONSTRAINED"}


def _is_true(trial, request, answer):
    if answer["reachable"] is (trial["tier"] == "impossible"):
        return False
    windows_s = [(len(ticks) + 1) / request["hz"] for ticks in answer["wins"] if -1 not in ticks]
    return not request["exhaustive"] or all(each >= WINDOWS_S[trial["tier"]] for each in windows_s)


def refereed(folder):
    """Whether each label held, by the trial's id and the library."""
    packages = tool("node/node_modules/physx-js-webidl", "PhysX").parent.parent
    command = [program("node"), Path(__file__).with_name("referee_cli.mjs"), program("chromium")]
    manifest = manifest_in(folder)
    triangles = trimesh.load_scene(Path(folder, "gym_collision.glb")).to_mesh().triangles
    tries = [
        (each, request) for each in manifest["trials"] for request in _requests(each, manifest["profile"], triangles)
    ]
    requests = json.dumps([request for _, request in tries])
    done = subprocess.run(command, input=requests, cwd=packages, text=True, check=True, stdout=subprocess.PIPE)
    return {
        (trial["id"], request["engine"]): _is_true(trial, request, answer)
        for (trial, request), answer in zip(tries, json.loads(done.stdout), strict=True)
    }
