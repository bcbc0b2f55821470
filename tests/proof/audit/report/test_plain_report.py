"""The report that a script gets."""

import json
import pickle
from dataclasses import astuple, fields

import pytest
from levels import audited, floor, write_obj
from support import profile, run_json

from gymgen.proof.audit.report.plain_report import report_of

PARTS = {"near": floor((-12, 0)), "far": floor((5, 12)), "island": floor((24, 30))}


@pytest.fixture
def report():
    return report_of(audited(PARTS, profile("hero"), (-10, 0, 0), (8.5, 0, 0)))


def test_its_attributes_are_the_fields_that_json_prints(report):
    printed = run_json("audit", write_obj("level.obj", PARTS), "--profile", "hero", "--from=-10,0,0", "--to=8.5,0,0")

    def names(value):
        return [{"from_": "from"}.get(field.name, field.name) for field in fields(value)]

    assert sorted(names(report)) == sorted([*printed, "warnings"])
    assert names(report.taken) == list(printed["taken"])
    for part in ("goals", "links", "findings"):
        assert names(getattr(report, part)[0]) == list(printed[part][0])
    assert json.loads(json.dumps(astuple(report.goals[0].hardest))) == list(printed["goals"][0]["hardest"].values())


def test_it_is_immutable_and_pickles_without_numpy(report):
    pickled = pickle.dumps(report)

    assert b"numpy" not in pickled
    assert {pickle.loads(pickled)} == {report}
