"""Run a class's notebooks: in parallel, resumably, and only those that are new."""

import ast
import hashlib
import json
import zipfile
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import asdict
from pathlib import Path
from threading import Event

from coursework import Limits
from coursework.handout.outline import Outline
from coursework.intake.submissions import digest
from coursework.marking import reports
from coursework.marking.reports import Row
from coursework.record import Folder

from . import runner
from .runner import NOT_GRADED, Result

_FORMAT = 2


def checks_digest(archive: Path) -> str:
    """It changes when the archive's checks or data do."""
    with zipfile.ZipFile(archive) as files:
        names = sorted(name for name in files.namelist() if name.endswith((".py", ".npz")))
        marking = [name for name in names if not name.startswith("coursework/")]
        return hashlib.sha256(b"".join(map(files.read, marking))).hexdigest()


def run_all(
    rows: list[Row], outline: Outline, archive: Path, folder: Folder, limits: Limits, jobs: int
) -> None:
    """Give a result to each row that is not graded yet, and write everyone's feedback."""
    checks, stop = checks_digest(archive), Event()

    def grade_one(row: Row) -> tuple[Row, bool]:
        short, key = reports.short_name(row.name), digest((checks, row.submission.code))
        kept = row.file.carried is not None
        if row.result.status == NOT_GRADED and not kept:
            saved = _saved(folder.path / "results" / f"{short}.json", key, limits, outline)
            kept = saved is not None
            row.result = saved or runner.run(
                row.submission.code, outline.stamp, archive, limits, stop
            )
            if row.result.ran and not kept:
                fresh = {"format": _FORMAT, "key": key, "limits": asdict(limits)}
                text = json.dumps(fresh | {"result": asdict(row.result)}, indent=1)
                folder.write(f"results/{short}.json", text)
        if row.result.status != NOT_GRADED:
            folder.write(f"feedback/{short}.txt", reports.automatic_feedback(outline, row))
        return row, kept

    pool = ThreadPoolExecutor(jobs)
    try:
        work = [pool.submit(grade_one, row) for row in rows]
        for number, done in enumerate(as_completed(work), start=1):
            row, kept = done.result()
            line = f"[{number}/{len(rows)}] {row.name}: {row.result.score}/{outline.maximum}, "
            line += f"{row.result.status}{' (graded earlier)' if kept else ''}. {row.result.reason}"
            print(reports.printable(line.strip()), flush=True)
    except KeyboardInterrupt:
        print("\nInterrupted.", flush=True)
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)


def find_twins(rows: list[Row]) -> None:
    """Point each row at the first one from another student that gives the same answers."""
    first: dict[str, Row] = {}
    for row in (row for row in rows if row.submission.cells and not row.file.carried):
        # Two who left the code untouched have not copied it.
        earned = row.result.score > 0
        code = [step for source in row.submission.code for step in _definitions(source)]
        same = sorted(set(code)) if earned else [cell.source for cell in row.submission.cells]
        twin = first.setdefault(digest(same), row)
        row.twin = twin if twin.file.student != row.file.student else None


def _definitions(source: str) -> list[str]:
    """What a cell defines, without its comments, docstrings, layout, imports or printing."""
    try:
        tree = ast.parse(source)
        for node in ast.walk(tree):
            if isinstance(node, ast.Module | ast.FunctionDef):
                idle = ast.Expr | ast.Import | ast.ImportFrom
                node.body = [step for step in node.body if not isinstance(step, idle)]
        return [ast.dump(step) for step in tree.body]
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []


def _saved(path: Path, key: str, limits: Limits, outline: Outline) -> Result | None:
    """An earlier result for the same code and checks, unless new limits might change it."""
    try:
        saved = json.loads(path.read_text(encoding="utf-8"))
        result = Result(**saved["result"])
        still_holds = result.status == "ok" or saved["limits"] == asdict(limits)
        # A result with no format may have lost points for a reused name.
        still_holds &= saved.get("format") == _FORMAT or result.score == outline.maximum
        return result if saved["key"] == key and still_holds else None
    except (OSError, ValueError, KeyError, TypeError):
        return None
