"""The manifest: all that an engine script needs to rebuild the gym and its collision. See `manifest.schema.json`."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from gymgen.core.format import FORMAT, VERSION
from gymgen.core.grid import Grid
from gymgen.exporters.records import Record, metrics_record, rounded
from gymgen.geometry.materials import MATERIALS, exported_name
from gymgen.geometry.solids import Box, Point, Solid
from gymgen.layout.build import Build, Kept
from gymgen.metrics.cast import Cast
from gymgen.motion.tiers import Obstacle, Verdict
from gymgen.pieces.piece import Piece
from gymgen.pieces.placement import Placement
from gymgen.stations.station import Station, Trial


def _verdict(verdict: Verdict) -> Record:
    return {
        "tier": verdict.tier,
        "speed": rounded(verdict.speed_mps),
        "needs": list(verdict.needs),
        "measured": verdict.measured,
    }


@dataclass(frozen=True)
class _Writer:
    grid: Grid
    cast: Cast

    def point(self, point: Iterable[float]) -> list[float]:
        return [self.grid.metres(value) for value in point]

    def collider(self, hull: Solid) -> Record:
        if isinstance(hull, Box):
            low, high = zip(hull.x, hull.y, hull.z, strict=True)
            return {"shape": "box", "min": self.point(low), "max": self.point(high), "points": [], "triangles": []}
        index: dict[Point, int] = {}
        triangles = [index.setdefault(face.points[i], len(index)) for face in hull.faces() for i in face.triangles]
        axes = list(zip(*index, strict=True))
        return {
            "shape": "hull",
            "min": self.point(map(min, axes)),
            "max": self.point(map(max, axes)),
            "points": self.point(value for point in index for value in point),
            "triangles": triangles,
        }

    def claim(self, obstacle: Obstacle, verdicts: Sequence[Verdict]) -> Record:
        record = {
            "kind": obstacle.kind,
            "size": obstacle.size,
            "rise": obstacle.rise_m,
            "span": obstacle.span_m,
            "ramped": obstacle.ramped,
            "jump": obstacle.jump,
            **_verdict(verdicts[0]),
        }
        if not self.cast.is_solo:
            pairs = zip(self.cast, verdicts, strict=True)
            record["by"] = [{"name": mover.profile.name, **_verdict(verdict)} for mover, verdict in pairs]
        return record

    def piece(self, piece: Piece, files: Sequence[str]) -> Record:
        limits = [self.claim(obstacle, self.cast.judge(obstacle)) for obstacle in piece.obstacles]
        return {
            "id": piece.id,
            "summary": piece.summary,
            "curved": piece.curved,
            "solid": piece.is_solid,
            "material": exported_name(piece.material),
            "min": self.point(piece.bounds[0]),
            "max": self.point(piece.bounds[1]),
            "files": list(files),
            "tier": piece.tier(self.cast.lead),
            "limits": limits,
            "sockets": [{"id": each.id, "at": self.point(each.at), "facing": each.facing} for each in piece.sockets],
            "colliders": [self.collider(hull) for hull in piece.hulls],
        }

    def placement(self, station: Station, placement: Placement) -> Record:
        piece = placement.piece
        return {
            "id": placement.id,
            "station": station.id,
            "piece": piece.id or None,
            "at": self.point(placement.at),
            "yaw": 90 * placement.turns,
            "solid": piece.is_solid,
            "material": exported_name(piece.material),
            "colliders": [self.collider(hull) for hull in piece.hulls],
        }

    def trial(self, station: Station, trial: Trial) -> Record:
        ends = {"start": self.point(trial.start), "goal": self.point(trial.goal)}
        return {"id": trial.id, "station": station.id, **self.claim(trial.obstacle, trial.verdicts), **ends}

    def station(self, station: Station) -> Record:
        x, _, z = station.at
        return {"id": station.id, "at": self.point((x + station.width / 2, 0, z - station.front)), "facing": "+z"}


def piece_record(piece: Piece, files: Sequence[str], *, grid: Grid, cast: Cast) -> Record:
    return _Writer(grid, cast).piece(piece, files)


def file_records(files: Mapping[str, bytes]) -> list[Record]:
    return [{"path": path, "sha256": hashlib.sha256(data).hexdigest()} for path, data in sorted(files.items())]


def _kept_record(kept: Kept) -> Record:
    sizes = [{"id": id, "value": value} for id, value in kept.sizes.items()]
    return {
        "subdivisions": kept.cell,
        "sizes": sizes,
        "tiers": [{"id": id, "tier": tier} for id, tier in kept.tiers.items()],
    }


def manifest_record(
    build: Build, files: Mapping[str, bytes], piece_files: Mapping[str, Sequence[str]], **pack: object
) -> Record:
    """`pack` has the fields that only an engine's pack has."""
    writer, stations = _Writer(build.metrics.grid, build.metrics.cast), build.stations
    return {
        "format": FORMAT,
        "version": VERSION,
        **pack,
        **metrics_record(build.metrics),
        "materials": [
            {"id": exported_name(name), "srgb": list(material.srgb), "grid": material.has_grid}
            for name, material in MATERIALS.items()
        ],
        "pieces": [writer.piece(piece, piece_files[id]) for id, piece in build.kit.items()],
        "spawn": {"at": [0, 0, 0], "facing": "+z"},
        "stations": [writer.station(station) for station in stations[1:]],
        "placements": [writer.placement(station, each) for station in stations for each in station.placements],
        "trials": [writer.trial(station, trial) for station in stations for trial in station.trials],
        **({"kept_kit": _kept_record(build.kept)} if build.kept else {}),
        "files": file_records(files),
    }
