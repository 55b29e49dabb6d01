"""Run one submission in its own processes and folder, within limits of time and memory."""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path
from threading import Event

import psutil

from coursework import Limits
from coursework.handout.outline import Stamp

from .result import NOT_GRADED as NOT_GRADED
from .result import Result as Result

_START_SECONDS = 300


def run(code: list[str], stamp: Stamp, archive: Path, limits: Limits, stop: Event) -> Result:
    """Grade the code cells with ``archive``, zipped or not. Setting ``stop`` abandons the run."""
    try:
        with tempfile.TemporaryDirectory(prefix=stamp.name, ignore_cleanup_errors=True) as scratch:
            folder = Path(scratch)
            _lay_out(archive, folder)
            (folder / "cells.json").write_text(json.dumps(code), encoding="utf-8")
            return _run_in(folder, limits, stop)
    except Exception as error:  # Whatever a submission did to its folder, the batch goes on.
        return Result(NOT_GRADED, f"The grader failed on this notebook: {error!r}")


def default_jobs(limits: Limits) -> int:
    """One for each core, as far as the memory allows."""
    affinity = getattr(os, "sched_getaffinity", None)
    cores = len(affinity(0)) if affinity else os.cpu_count() or 1
    return max(1, min(cores, int(psutil.virtual_memory().total / 1e6 / limits.megabytes)))


def _lay_out(archive: Path, folder: Path) -> None:
    """Put the data and the checks where a hand-out has them."""
    source = archive if archive.is_dir() else zipfile.Path(archive)
    for part, place in ("files", folder), ("tests", folder / "tests"):
        place.mkdir(exist_ok=True)
        for file in (source / part).iterdir():
            if file.is_file():
                (place / file.name).write_bytes(file.read_bytes())


def _run_in(folder: Path, limits: Limits, stop: Event) -> Result:
    log, stderr = folder / "log", folder / "stderr"
    with (
        stderr.open("wb") as complaints,
        subprocess.Popen(
            [sys.executable, "-m", "coursework.grading.worker", str(os.getpid())],
            cwd=folder,
            env=_environment(folder),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=complaints,
            # Ctrl+C must not reach the worker, where it would pass for the student's crash.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        ) as worker,
    ):
        status, reason = _watch(worker, log, limits, stop)
    if status == NOT_GRADED:
        return Result(status, reason)
    if not log.exists():
        last = stderr.read_text(encoding="utf-8", errors="replace").strip().split("\n")[-1]
        return Result(NOT_GRADED, f"The grader could not start. {last or reason}")
    return _read_log(log, Result(status, reason))


def _environment(folder: Path) -> dict[str, str]:
    private = ("TMPDIR", "TEMP", "TMP", "IPYTHONDIR")
    threads = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
    paths = [str(Path(__file__).resolve().parents[2]), os.environ.get("PYTHONPATH")]
    return {
        **os.environ,
        **dict.fromkeys(private, str(folder)),
        **dict.fromkeys(threads, "1"),
        "PYTHONPATH": os.pathsep.join(filter(None, paths)),
        "PYTHONUTF8": "1",
        "MPLBACKEND": "agg",
        # A forgotten `%pip install` must not change the packages that everyone is graded with.
        "PIP_DRY_RUN": "1",
        "PIP_NO_INDEX": "1",
    }


def _watch(
    worker: "subprocess.Popen[bytes]", log: Path, limits: Limits, stop: Event
) -> tuple[str, str]:
    """Wait for the worker to end or to pass a limit; then end every process that it started."""
    root = psutil.Process(worker.pid)
    family = {root}
    deadline, started = time.monotonic() + _START_SECONDS, False
    try:
        while worker.poll() is None:
            if not started and log.exists():
                deadline, started = time.monotonic() + limits.seconds, True
            with contextlib.suppress(psutil.Error):
                family.update(root.children(recursive=True))
            if sum(map(_megabytes, family)) > limits.megabytes:
                return "out of memory", f"It used more than {limits.megabytes:g} MB"
            if time.monotonic() > deadline:
                return "timeout", f"It was still running after {limits.seconds:g} s"
            if stop.wait(0.1):
                return NOT_GRADED, "Grading was interrupted."
        return "crashed", "Python stopped"  # unless the log says that it had finished
    finally:
        for process in family:
            with contextlib.suppress(psutil.Error):
                process.kill()


def _megabytes(process: psutil.Process) -> float:
    try:
        return float(process.memory_info().rss) / 1e6
    except psutil.Error:
        return 0.0


def _read_log(log: Path, result: Result) -> Result:
    place = "the first cell"
    for line in log.read_text(encoding="utf-8", errors="replace").splitlines():
        try:
            event = json.loads(line)
        except ValueError:
            continue  # The process was ended in the middle of this line.
        place = event.get("place", place)
        if "finished" in event:
            result.status, result.reason = "ok", ""
        if "error" in event:
            result.errors.append(f"In {place}: {event['error']}")
        result.checks |= event.get("checks", {})
    if result.status != "ok":
        result.reason += f", in {place}. Only the questions checked before then have points."
    elif result.errors:
        result.reason = f"{len(result.errors)} of the cells raised an error; the others ran."
    return result
