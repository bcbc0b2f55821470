"""Play to be measured, from a character that is stepped tick by tick, as a game's script would be."""

import math
import random
from pathlib import Path

import numpy as np

PLAIN = {
    "run_speed": 5.2,
    "sprint_speed": 7.9,
    "accel_time": 0.2,
    "jump_velocity": 8.0,
    "gravity": 22.0,
    "fall_gravity_multiplier": 1.6,
    "jump_cut_gravity_multiplier": 2.4,
    "tick_rate": 60,
    "integrator": "move-first",
}


def terraces(x, _z):
    """Every 40 m: a floor, a ramp up, a terrace with a sheer edge, and a lower floor with a ramp back."""
    x = abs(x) % 40
    return np.interp(x, [0, 12, 16, 22, 22 + 1e-9, 32, 36, 40], [0, 0, 2, 2, -1, -1, 0, 0])


class Body:
    """`keys` may hold jump, dash and glide. A wall is any floor that is over a step above the feet."""

    def __init__(self, settings, floor=terraces, at=(0, 0, 0)):
        self.settings, self.floor, self.at, self.velocity = settings, floor, np.array(at, float), np.zeros(3)
        self.is_grounded, self.was_jumping, self.off_s, self.hold_s, self.dash_s = True, False, 0, 0, 0
        self.air_jumps = self.air_dashes = 0

    def _gravity(self, keys):
        get, rising = self.settings.get, self.velocity[1]
        share = get("fall_gravity_multiplier", 1)
        if rising > 0:
            share = 1 if keys.get("jump") else get("jump_cut_gravity_multiplier", 1)
        is_hanging = abs(rising) < get("hang_speed", 0) and keys.get("jump")
        return get("gravity") * (0.4 if is_hanging else share) * (self.hold_s <= 1e-9)

    def _launch(self, keys):
        get = self.settings.get
        if keys.get("jump") and not self.was_jumping:
            if self.off_s <= get("coyote_time", 0) + 1e-9:
                self.velocity[1], self.hold_s, self.off_s = get("jump_velocity"), get("jump_hold_time", 0), 9
            elif self.air_jumps < get("air_jumps", 0):
                self.velocity[1], self.air_jumps = get("air_jump_velocity", get("jump_velocity")), self.air_jumps + 1
            else:
                return
            self.dash_s = 0

    def _across(self, wanted, keys, dt):
        get, flat, dash = self.settings.get, self.velocity[::2], self.settings.get("dash")
        if keys.get("dash") and dash and self.dash_s <= 1e-9 and np.any(wanted) and self.air_dashes < 1:
            self.dash_s, self.air_dashes = dash["time"], self.air_dashes + (not self.is_grounded)
        if self.dash_s > 1e-9:
            self.dash_s -= dt
            return wanted / (np.hypot(*wanted) or 1) * dash["speed"], not dash.get("gravity")
        top = get("sprint_speed", get("run_speed"))
        if not self.is_grounded and get("air_speed"):
            top, wanted = get("air_speed"), wanted * min(1, get("air_speed") / max(np.hypot(*wanted), 1e-9))
        flat = flat * min(1, top / max(np.hypot(*flat), 1e-9))
        most = get("run_speed") * dt / get("accel_time") if get("accel_time") else math.inf
        return flat + (wanted - flat) * min(1, most / max(np.hypot(*(wanted - flat)), 1e-9)), False

    def step(self, wanted, keys, dt):
        get = self.settings.get
        self.hold_s = self.hold_s - dt if keys.get("jump") else 0
        self._launch(keys)
        self.was_jumping, before = bool(keys.get("jump")), self.velocity[1]
        most = get("glide", {}).get("fall_speed") if keys.get("glide") else None
        after = max(before - self._gravity(keys) * dt, -(most or get("terminal_fall_speed", math.inf)))
        before = max(before, -most) if most else before
        rising = {"move-first": before, "gravity-first": after}.get(get("integrator"), (before + after) / 2)
        flat, is_level = self._across(np.array(wanted, float), keys, dt)
        rising, after = (0, 0) if is_level else (rising, after)

        (x, z), y = self.at[::2] + flat * dt, self.at[1] + rising * dt
        if self.floor(x, z) > max(y, self.at[1]) + get("step_height", 0.2):
            (x, z), flat = self.at[::2], np.zeros(2)
        floor_y = self.floor(x, z)
        self.is_grounded = y <= floor_y or (self.is_grounded and rising <= 0 and y - floor_y < 0.15)
        self.off_s += dt
        if self.is_grounded:
            y, after, self.off_s, self.air_jumps, self.air_dashes = floor_y, 0, 0, 0, 0
        self.at, self.velocity = np.array([x, y, z]), np.array([flat[0], after, flat[1]])


def _wish(rng, settings):
    run, press = settings["run_speed"], rng.uniform(0.9, 1.3)
    presses = [(press, press + rng.choice([rng.uniform(0.06, 0.2), 9, 9]))] * (rng.random() < 0.8)
    if presses and settings.get("air_jumps") and rng.random() < 0.5:
        gap_s = rng.uniform(0.3, 0.5)
        presses = [(press + i * gap_s, press + (i + 0.9) * gap_s) for i in range(settings["air_jumps"] + 1)]
    return {
        "speed": rng.choice([0, run * rng.random(), run, run, settings.get("sprint_speed", run)]),
        "heading": rng.uniform(0, math.tau),
        "turn": rng.uniform(-0.5, 0.5),
        "presses": presses,
        "dash_at": rng.uniform(0.7, 1.6) if rng.random() < 0.4 else 99,
        "glides": rng.random() < 0.5,
        "seconds": rng.uniform(2.5, 3.5),
    }


def wander(settings, *, seconds=150, seed=0, jitter=0, floor=terraces):
    """Rows of t, x, y, z and grounded. It turns, half-pushes the stick, hops, bumps, climbs ramps and respawns."""
    rng, body, rows, t = random.Random(seed), Body(settings, floor), [], 0
    while t < seconds:
        wish, since_s = _wish(rng, settings), 0
        if rng.random() < 0.1:
            body = Body(settings, floor, (rng.uniform(-9, 9), 0, rng.uniform(-99, 99)))
        while since_s < wish["seconds"]:
            dt = (1 + rng.uniform(-jitter, jitter)) / settings["tick_rate"]
            heading, since_s, t = wish["heading"] + wish["turn"] * since_s, since_s + dt, t + dt
            keys = {
                "jump": any(start <= since_s < end for start, end in wish["presses"]),
                "dash": since_s - dt < wish["dash_at"] <= since_s,
                "glide": wish["glides"],
            }
            body.step((wish["speed"] * math.cos(heading), wish["speed"] * math.sin(heading)), keys, dt)
            rows.append((t, *body.at, body.is_grounded))
    return np.array(rows, float)


def scripted(settings, floor, at, plan, *, seconds):
    """`plan(body, t)` gives the wanted velocity and the keys."""
    body, dt, rows = Body(settings, floor, at), 1 / settings["tick_rate"], []
    for i in range(round(seconds / dt)):
        body.step(*plan(body, i * dt), dt)
        rows.append((0, *body.at, body.is_grounded))
    return np.array(rows, float)


def one_after_another(takes, tick_rate=60):
    rows = np.concatenate(takes)
    rows[:, 0] = np.arange(len(rows)) / tick_rate
    return rows


def seen_by_frames(rows, rate, *, is_interpolated):
    """As a recorder on the drawing frame sees a body that moves on ticks."""
    t = rows[0, 0] + np.cumsum(np.random.default_rng(0).uniform(0.9, 1.1, int(np.ptp(rows[:, 0]) * rate * 0.98))) / rate
    shown = rows[np.searchsorted(rows[:, 0], t, "right") - 1]
    if is_interpolated:
        smooth = np.stack([np.interp(t, rows[:, 0], column) for column in rows.T[1:4]], axis=1)
        shown[:, 1:4] = np.where(np.abs(smooth - shown[:, 1:4]).max(axis=1, keepdims=True) < 1, smooth, shown[:, 1:4])
    return np.c_[t, shown[:, 1:]]


def csv_text(rows, *, digits=5, preamble=("# height = 1.8", "# radius = 0.3")):
    header = ",".join(["t", "x", "y", "z", "grounded", "body_height"][: rows.shape[1]])
    pattern = ",".join([f"%.{max(digits, 4)}f", *[f"%.{digits}f"] * 3, "%d", "%.4f"][: rows.shape[1]])
    return "\n".join([*preamble, header, *(pattern % tuple(row) for row in rows.tolist()), ""])


def saved(rows, name="play.csv", **options):
    Path(name).write_text(csv_text(rows, **options), "utf-8")
    return Path(name)
