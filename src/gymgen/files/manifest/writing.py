"""A build as a manifest: all that an engine script needs to rebuild its levels and their collision."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Literal

from gymgen.character.metrics.sheet import Metrics
from gymgen.character.motion.tiers import Obstacle, Verdict
from gymgen.core.units import SI
from gymgen.files.manifest.metrics import metrics_record, rounded
from gymgen.files.manifest.names import FORMAT, PIECE_FORMAT, VERSION
from gymgen.world.build import Build, FormerPiece, KeptKit
from gymgen.world.geometry.materials import exported_name, palette_of
from gymgen.world.geometry.solids import Box, Point, Solid
from gymgen.world.kit.custom import Custom
from gymgen.world.kit.piece import Piece
from gymgen.world.kit.placement import Placement
from gymgen.world.landmarks import Connector
from gymgen.world.level import Group, Level, LevelLink, Trial

if TYPE_CHECKING:
    from gymgen.files.manifest import model

_YAWS: tuple[Literal[0, 90, 180, 270], ...] = (0, 90, 180, 270)


def _verdict(verdict: Verdict) -> model.VerdictRecord:
    return {
        "tier": verdict.tier,
        "speed": rounded(verdict.speed_mps),
        "needs": list(verdict.needs),
        "measured": verdict.measured,
        "by_controller": verdict.by_controller,
    }


def _connector(connector: Connector) -> model.ConnectorRecord:
    return {
        "id": connector.name,
        "start": list(connector.start_m),
        "end": list(connector.end_m),
        "two_way": connector.is_two_way,
    }


class _Writer:
    def __init__(self, metrics: Metrics) -> None:
        self.grid = metrics.grid
        self.cast = metrics.cast
        self._colliders: dict[Piece, list[model.ColliderRecord]] = {}

    def point(self, point: Iterable[float]) -> list[float]:
        return list(map(self.grid.metres, point))

    def collider(self, hull: Solid) -> model.ColliderRecord:
        axes = hull.coordinates()
        low = self.point(map(min, axes))
        high = self.point(map(max, axes))
        if isinstance(hull, Box):
            return {"shape": "box", "min": low, "max": high, "points": [], "triangles": []}
        index: dict[Point, int] = {}
        triangles = [index.setdefault(face.points[i], len(index)) for face in hull.faces() for i in face.triangles]
        points = self.point(chain.from_iterable(index))
        return {"shape": "hull", "min": low, "max": high, "points": points, "triangles": triangles}

    def colliders(self, piece: Piece) -> list[model.ColliderRecord]:
        if piece not in self._colliders:
            records = self._colliders[piece] = [self.collider(hull) for hull in piece.hulls]
            names = (part.piece.id for part in piece.parts for _ in part.piece.hulls)
            for record, name in zip(records, names, strict=False):
                record["part"] = name
        return self._colliders[piece]

    def claim(self, obstacle: Obstacle, verdicts: Sequence[Verdict]) -> model.ClaimRecord:
        record: model.ClaimRecord = {
            "kind": obstacle.kind,
            "size": obstacle.size,
            "rise": obstacle.rise_m,
            "span": obstacle.span_m,
            "ramped": obstacle.ramped,
            "jump": obstacle.jump,
            **_verdict(verdicts[0]),
            "by": [
                {"name": mover.profile.name, **_verdict(each)} for mover, each in zip(self.cast, verdicts, strict=True)
            ],
        }
        if self.cast.is_solo:
            del record["by"]
        return record

    def piece(self, piece: Piece, files: Sequence[str]) -> model.PieceRecord:
        low, high = piece.bounds
        return {
            "id": piece.id,
            "summary": piece.summary,
            "curved": piece.curved,
            "solid": piece.is_solid,
            "material": exported_name(piece.material),
            "min": self.point(low),
            "max": self.point(high),
            "files": list(files),
            "tier": piece.tier(self.cast.lead),
            "limits": [self.claim(obstacle, self.cast.judge(obstacle)) for obstacle in piece.obstacles],
            "sockets": [{"id": each.id, "at": self.point(each.at), "facing": each.facing} for each in piece.sockets],
            "colliders": self.colliders(piece),
        }

    def placement(self, group: Group, placement: Placement) -> model.PlacementRecord:
        piece = placement.piece
        return {
            "id": placement.id,
            "station": group.id,
            "piece": piece.id or None,
            "at": self.point(placement.at),
            "yaw": _YAWS[placement.turns],
            "solid": piece.is_solid,
            "material": exported_name(piece.material),
            "colliders": self.colliders(piece),
        }

    def trial(self, group: Group, trial: Trial) -> model.TrialRecord:
        return {
            "id": trial.id,
            "station": group.id,
            **self.claim(trial.obstacle, trial.verdicts),
            "start": self.point(trial.start),
            "goal": self.point(trial.goal),
        }

    def stations(self, groups: Iterable[Group]) -> list[model.StationRecord]:
        return [
            {"id": each.id, "at": self.point(each.viewpoint), "facing": each.facing}
            for each in groups
            if each.viewpoint
        ]

    def placements(self, level: Level) -> list[model.PlacementRecord]:
        return [self.placement(group, each) for group in level.groups for each in group.placements]

    def trials(self, level: Level) -> list[model.TrialRecord]:
        return [self.trial(group, trial) for group in level.groups for trial in group.trials]

    def link(self, link: LevelLink) -> model.LinkRecord:
        return {
            "id": link.id,
            "from": link.start,
            "to": link.end,
            "by": link.kind.name,
            "tier": link.tier,
            "needs": link.needs or None,
            "moves": len(link.trials),
            "size": link.hardest.obstacle.size if link.hardest else 0,
            "at": self.point(link.path[1]),
        }

    def former_piece(self, former: FormerPiece) -> model.FormerPieceRecord:
        return {
            "id": former.id,
            "replaced_by": former.replaced_by,
            "at": list(former.at_m),
            "yaw": _YAWS[former.turns],
        }

    def level(self, level: Level) -> model.LevelRecord:
        record: model.LevelRecord = {
            "id": level.id,
            "spawn": {"at": self.point(level.spawn), "facing": "+z"},
            "goals": [{"id": goal.name, "at": goal.at_m.tolist()} for goal in level.landmarks.goals],
            "rooms": [
                {"id": room.id, "name": room.name, "min": self.point(room.low), "max": self.point(room.high)}
                for room in level.rooms
            ],
            "links": [self.link(link) for link in level.links],
            "placements": self.placements(level),
            "trials": self.trials(level),
        }
        if connectors := level.landmarks.connectors:
            record["connectors"] = [_connector(each) for each in connectors]
        if others := list(level.landmarks._replace(starts=level.landmarks.starts[1:], goals=()).markers()):
            record["markers"] = [{"id": name, "at": list(at_m)} for name, at_m in others]
        return record


def _files(files: Mapping[str, bytes]) -> list[model.FileRecord]:
    return [{"path": path, "sha256": hashlib.sha256(data).hexdigest()} for path, data in sorted(files.items())]


def kept_kit_record(kept: KeptKit) -> model.KeptKitRecord:
    return {
        "subdivisions": kept.cell,
        "sizes": [{"id": id, "value": value} for id, value in kept.sizes.items()],
        "tiers": [{"id": id, "tier": tier} for id, tier in kept.tiers.items()],
    }


def manifest_of(
    build: Build, files: Mapping[str, bytes], piece_files: Mapping[str, Sequence[str]], pack: model.PackRecord
) -> model.ManifestRecord:
    writer = _Writer(build.metrics)
    gym = build.gym
    manifest: model.ManifestRecord = {
        "format": FORMAT,
        "version": VERSION,
        **pack,
        **metrics_record(build.metrics),
        "materials": [
            {"id": exported_name(name), "srgb": list(material.srgb), "grid": material.has_grid}
            for name, material in palette_of(build.metrics.profile.colors).items()
        ],
        "pieces": [writer.piece(piece, piece_files[id]) for id, piece in build.kit.items()],
        "spawn": {"at": [value and gym.grid.metres(value) for value in gym.spawn], "facing": "+z"},
        "stations": writer.stations(gym.groups),
        "placements": writer.placements(gym),
        "trials": writer.trials(gym),
        "levels": [writer.level(level) for level in build.levels],
        "former_pieces": [writer.former_piece(each) for each in build.former_pieces],
        "kept_kit": kept_kit_record(build.kept) if build.kept else None,
        "files": _files(files),
    }
    if not build.levels:
        del manifest["levels"]
    if not build.former_pieces:
        del manifest["former_pieces"]
    if not build.kept:
        del manifest["kept_kit"]
    return manifest


def one_off_of(
    metrics: Metrics, custom: Custom, files: Mapping[str, bytes], paths: Sequence[str]
) -> model.OneOffRecord:
    return {
        "format": PIECE_FORMAT,
        "version": VERSION,
        **_Writer(metrics).piece(custom.piece, paths),
        "sizes": [{"id": size.key, "value": size.value, "unit": SI[size.kind]} for size in custom.sizes],
        "hashes": _files(files),
    }
