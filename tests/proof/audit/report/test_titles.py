"""The headings that the terminal, the page and `play` share."""

from dataclasses import fields
from typing import get_args

from gymgen.proof.audit.report.plain_report import Taken
from gymgen.proof.audit.report.titles import FINDING_TITLES, ROLE_TITLES
from gymgen.proof.audit.routes.findings.finding import FINDING_KINDS
from gymgen.world.scene import Role


def test_every_kind_of_finding_has_a_title_in_the_order_of_their_numbers():
    assert tuple(FINDING_TITLES) == FINDING_KINDS


def test_every_role_has_a_title_and_a_field_in_the_report():
    assert tuple(ROLE_TITLES) == get_args(Role)
    assert sorted(ROLE_TITLES) == sorted(field.name for field in fields(Taken))
