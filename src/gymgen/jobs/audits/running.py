"""Auditing a project's levels side by side, but for those whose inputs are as they were the last time."""

import contextlib
import hashlib
import multiprocessing
import os
import signal
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from functools import cache
from pathlib import Path
from typing import NamedTuple

from gymgen.core.errors import Caution, GymgenError, Problem, quoted, refusal
from gymgen.core.resources import PACKAGE
from gymgen.core.stamps import stamps_of, were_saved_before
from gymgen.files.output.disk import replace_own
from gymgen.jobs.audit import save_pictures
from gymgen.jobs.audits.entries import LevelAudit
from gymgen.jobs.audits.summary import LevelSummary, Summary, summary_of

MOST_AT_ONCE = 4  # Each audit may take gigabytes, and uses two cores at times.
LAST_RESULT = "last-result.json"  # In the folder of a level's report.


class LevelResult(Summary):
    """One level's audit, with what it was made from."""

    generator: str = "gymgen"
    options: str  # A digest of all its inputs but the level's files.
    stamps: dict[str, str]  # Of those.
    summary: LevelSummary
    warnings: list[Caution | str]
    unmatched: list[str]


class LevelOutcome(NamedTuple):
    audit: LevelAudit
    result: LevelResult | GymgenError
    was_skipped: bool = False


@cache
def _own_code() -> str:
    """Returns a text that changes with gymgen itself, which has one version number for many commits."""
    return str(stamps_of(sorted(path for path in PACKAGE.rglob("*") if path.suffix in (".py", ".gd"))))


def _digest(audit: LevelAudit) -> str:
    profiles = [each.model_dump_json() for each in (audit.profile, audit.against) if each]
    inputs = (_own_code(), audit.name, audit.character, profiles, audit.profile.notation, audit.mesh)
    return hashlib.sha256(repr(inputs).encode()).hexdigest()


def _still_good(audit: LevelAudit) -> LevelResult | None:
    """Returns a level's last result, if nothing that it was made from has changed. A script may read anything."""
    with contextlib.suppress(OSError, ValueError):
        result = LevelResult.model_validate_json((audit.out / LAST_RESULT).read_bytes())
        is_same = result.options == _digest(audit) and result.stamps == stamps_of(map(Path, result.stamps))
        if is_same and not audit.mesh.run_scripts and (audit.out / "report.html").exists():
            return result
    return None


def _audited(audit: LevelAudit) -> LevelResult | GymgenError:
    began_ns = time.time_ns()
    try:
        found = audit.run()
        save_pictures(found, audit.path, audit.out)
        result = LevelResult(
            options=_digest(audit) if were_saved_before(found.files, began_ns) else "",
            stamps=stamps_of(found.files),
            summary=summary_of(found, level=audit.name, profile=audit.character),
            warnings=found.warnings,
            unmatched=list(found.unmatched),
        )
        replace_own(audit.out / LAST_RESULT, result.model_dump_json().encode())
    except GymgenError as error:
        return error
    return result


def _side_by_side(audits: Sequence[LevelAudit]) -> Iterator[LevelOutcome]:
    """Yields each outcome as it comes."""
    count = min(len(audits), os.cpu_count() or 1, MOST_AT_ONCE)
    if count <= 1:
        yield from (LevelOutcome(audit, _audited(audit)) for audit in audits)
        return
    # Ctrl+C reaches every process, and the system's own handler ends a worker without a traceback.
    context = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(count, context, signal.signal, (signal.SIGINT, signal.SIG_DFL))
    try:
        audit_of = {pool.submit(_audited, audit): audit for audit in audits}
        yield from (LevelOutcome(audit_of[future], future.result()) for future in as_completed(audit_of))
    except BrokenProcessPool:
        what = "an audit was ended by the system, which may have run out of memory"
        raise refusal("audit", what, "audit the largest level alone, by its name, to see whether it fits") from None
    finally:
        pool.shutdown(cancel_futures=True)


def outcomes_of(audits: Sequence[LevelAudit], progress: Callable[[float], None]) -> list[LevelOutcome]:
    """Returns an outcome for each audit, in their order. One level's mistake does not stop the others."""
    kept = {
        audit.out: LevelOutcome(audit, result, was_skipped=True) for audit in audits if (result := _still_good(audit))
    }
    stale = [audit for audit in audits if audit.out not in kept]
    if stale:
        progress(0)
    for done, outcome in enumerate(_side_by_side(stale), 1):
        kept[outcome.audit.out] = outcome
        progress(done / len(stale))
    return [kept[audit.out] for audit in audits]


def unmatched_everywhere(outcomes: Sequence[LevelOutcome]) -> Iterator[Problem]:
    """Yields each pattern of a table that names nothing in any of the table's levels."""
    for origin in dict.fromkeys(each.audit.origin for each in outcomes):
        results = [each.result for each in outcomes if each.audit.origin == origin]
        unmatched = [set(each.unmatched) if isinstance(each, LevelResult) else set() for each in results]
        for pattern in sorted(set.intersection(*unmatched)):
            what = f"nothing in any of its levels is called {quoted(pattern)}"
            yield Problem(origin, what, "correct it, with * for any text, or take it out")
