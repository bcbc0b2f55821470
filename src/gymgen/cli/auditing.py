"""Runs `gymgen audit` on one level or on a project, once or on each save."""

from pathlib import Path
from typing import TYPE_CHECKING

from gymgen.cli import audit_text
from gymgen.cli.printing import progress_bar, warn
from gymgen.jobs.audit import save_pictures
from gymgen.jobs.audits.entries import LevelAudit
from gymgen.jobs.audits.request import AuditRequest
from gymgen.proof.audit.routes.result import Audit

if TYPE_CHECKING:
    from gymgen.files.output.watch import Watcher

AUDIT_SHARE = 0.9  # Of the progress bar. Drawing the pictures takes the rest.


def _audit_level(asked: AuditRequest, level: LevelAudit, *, as_json: bool = False) -> Audit:
    with progress_bar("Auditing") as progress:
        audit = level.run(lambda share: progress(AUDIT_SHARE * share))
        asked.refuse_unmatched(level.path, audit.unmatched)
        save_pictures(audit, level.path, level.out)
    if as_json:
        audit_text.print_json(audit)
    else:
        audit_text.print_report(audit, level.out)
    warn(audit.warnings)
    return audit


def run(asked: AuditRequest, level: Path | None, *, accept: bool, as_json: bool) -> bool:
    """Returns whether the audit passes."""
    if not level:
        from gymgen.cli.project_audit import run_once

        return run_once(asked.project(), accept=accept, as_json=as_json)
    level_audit = asked.of_level(level)
    return not _audit_level(asked, level_audit, as_json=as_json).has_failed(level_audit.fail_on)


def watch(asked: AuditRequest, level: Path | None) -> None:
    from gymgen.cli.project_audit import audit_once
    from gymgen.cli.watching import on_each_save

    def audit_level(watcher: "Watcher", _count: int) -> None:
        assert level
        level_audit = asked.of_level(level)
        watcher.refuse_stand_ins()
        watcher.watch_too(_audit_level(asked, level_audit).files)

    def audit_project(watcher: "Watcher", _count: int) -> None:
        watcher.refuse_stand_ins()
        project_run = audit_once(asked.project())
        watcher.watch_too(project_run.files)
        project_run.refuse_mistakes()

    on_each_save(lambda: asked.sources(level), audit_level if level else audit_project)
