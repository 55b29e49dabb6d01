"""Run a class's notebooks: in parallel, resumably, and only those that are new."""

import hashlib
import zipfile
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from threading import Event

from coursework import Limits
from coursework.intake.submissions import Submission, digest
from coursework.sheet import printable, spelled
from coursework.store import Store

from . import runner
from .result import NOT_GRADED, Result


def checks_digest(archive: Path) -> str:
    """It changes when the archive's checks or data do."""
    with zipfile.ZipFile(archive) as files:
        names = sorted(name for name in files.namelist() if name.endswith((".py", ".npz")))
        marking = [name for name in names if not name.startswith("coursework/")]
        return hashlib.sha256(b"".join(map(files.read, marking))).hexdigest()


def run_all(
    notebooks: list[Submission], store: Store, archive: Path, limits: Limits, jobs: int
) -> bool:
    """Give a result to each notebook that has none that still holds. True if all now have one."""
    outline, checks, stop = store.outline, checks_digest(archive), Event()

    def key(one: Submission, result: Result) -> str:
        """New limits can change only a result that they cut short."""
        same_work = digest((checks, store.opened(one).code))
        return same_work if result.status == "ok" else digest((same_work, limits))

    def grade_one(one: Submission) -> tuple[Submission, Result]:
        result = runner.run(store.opened(one).code, outline.stamp, archive, limits, stop)
        if result.status != NOT_GRADED:
            one.result, one.graded_by = result, key(one, result)
            store.save_result(one)
        return one, result

    with store.transaction():
        for one in notebooks:
            if one.result and one.graded_by != key(one, one.result):
                one.result = None
                store.save_result(one)
    waiting = [one for one in notebooks if one.result is None]
    print(f"Grading {outline.stamp}: {len(waiting)} to do, {jobs} at a time.", flush=True)
    pool = ThreadPoolExecutor(jobs)
    try:
        work = [pool.submit(grade_one, one) for one in waiting]
        for number, done in enumerate(as_completed(work), start=1):
            one, result = done.result()
            line = f"[{number}/{len(work)}] {one.path}: {spelled(result.score)}/{outline.maximum}, "
            print(printable(f"{line}{result.status}. {result.reason}".strip()), flush=True)
    except KeyboardInterrupt:
        print("\nInterrupted.", flush=True)
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)
    return all(one.result for one in waiting)
