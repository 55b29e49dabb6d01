"""The worker's process: its pipes, and its limits of time and memory."""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from threading import Event, Thread
from typing import IO, Any

import psutil

from coursework import CourseworkError, Limits

from . import guard
from .launchers import Launcher
from .result import NOT_GRADED

_START_SECONDS = 300
_LONGEST_LINE = 50 * 10**6
# Ctrl+C must not reach the worker, where it would pass for the student's crash.
_APART: dict[str, Any] = {
    "start_new_session": True,
    "creationflags": getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
}


class CannotStart(CourseworkError):
    """No notebook can be graded. It is never a reason to run one in another way."""

    def __init__(self, cause: str) -> None:
        super().__init__(
            f"The Python that runs the notebooks could not start, so grading has stopped: {cause}"
        )


class Stopped(BaseException):
    """The worker will say no more. No check's ``except Exception`` may take this for a failure."""

    def __init__(self, status: str, reason: str) -> None:
        self.status, self.reason = status, reason


class Process:
    """A running worker. Only the time spent waiting for its replies is counted."""

    def __init__(self, child: "subprocess.Popen[bytes]", complaints: IO[bytes]) -> None:
        assert child.stdin and child.stdout
        self._requests, self._replies, self._complaints = child.stdin, child.stdout, complaints
        self._root = psutil.Process(child.pid)
        self._seconds = self._left = float(_START_SECONDS)
        self._deadline = float("inf")
        self._stopped = Stopped("crashed", "Python stopped")

    def allow(self, seconds: float) -> None:
        """Start the clock afresh."""
        self._seconds = self._left = seconds

    def spend(self, seconds: float) -> None:
        """Count time that the grader has spent on the worker's behalf."""
        self._left -= seconds

    def exchange(self, message: object) -> dict[str, Any]:
        """Send a line, and read the reply. It is JSON, and nothing else about it is known."""
        self._deadline = time.monotonic() + self._left
        try:
            self._requests.write(json.dumps(message).encode() + b"\n")
            self._requests.flush()
            reply = json.loads(self._replies.readline(_LONGEST_LINE))
        except (OSError, ValueError, RecursionError):
            raise self._stopped from None
        finally:
            self._left, self._deadline = self._deadline - time.monotonic(), float("inf")
        if self._left < 0:  # Many short waits can each slip between two looks of the watch.
            raise self._timeout()
        if not isinstance(reply, dict):
            raise self._stopped
        return reply

    def last_words(self) -> str:
        """Why it could not start."""
        self._complaints.seek(0)
        lines = self._complaints.read().decode(errors="replace").strip().split("\n")
        return next((line for line in lines if line.startswith("error")), lines[-1])[:300]

    def watch(self, megabytes: float, stop: Event, done: Event) -> None:
        """Until ``done``, end the process as soon as it passes a limit."""
        family, looks = [self._root], 0
        while not done.wait(0.05):
            looks += 1
            if looks % 10 == 0:  # Finding its children reads every process on the machine.
                family = guard.family(self._root)
            if stop.is_set():
                self._stopped = Stopped(NOT_GRADED, "Grading was interrupted.")
            elif sum(map(_megabytes, family)) > megabytes:
                self._stopped = Stopped("out of memory", f"It used more than {megabytes:g} MB")
            elif time.monotonic() > self._deadline:
                self._stopped = self._timeout()
            elif os.fstat(self._complaints.fileno()).st_size > _LONGEST_LINE:
                self._stopped = Stopped("crashed", "It wrote without end")
            else:
                continue
            break
        guard.end(self._root)

    def _timeout(self) -> Stopped:
        return Stopped("timeout", f"It was still running after {self._seconds:g} s")


@contextlib.contextmanager
def started(launcher: Launcher, limits: Limits, stop: Event) -> Iterator[Process]:
    """A worker in a folder of its own. Setting ``stop`` ends it."""
    with contextlib.ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        stack.enter_context(contextlib.suppress(BrokenPipeError))  # Closing a dead worker's pipe.
        complaints = stack.enter_context(tempfile.TemporaryFile())
        try:
            child = subprocess.Popen(
                launcher.command(),
                cwd=scratch,
                env=launcher.environment(scratch),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=complaints,
                **_APART,
            )
        except OSError as error:
            raise CannotStart(str(error)) from None
        stack.enter_context(child)
        stack.callback(child.kill)
        guarding = [sys.executable, "-P", guard.__file__, str(child.pid)]
        stack.enter_context(subprocess.Popen(guarding, stdin=subprocess.PIPE, **_APART))
        process, done = Process(child, complaints), Event()
        watch = Thread(target=process.watch, args=(limits.megabytes, stop, done), daemon=True)
        watch.start()
        stack.callback(watch.join)
        stack.callback(done.set)
        yield process


def default_jobs(limits: Limits) -> int:
    """One for each core, as far as the memory allows."""
    affinity = getattr(os, "sched_getaffinity", None)
    cores = len(affinity(0)) if affinity else os.cpu_count() or 1
    return max(1, min(cores, int(psutil.virtual_memory().total / 1e6 / limits.megabytes)))


def _megabytes(process: psutil.Process) -> float:
    try:
        return float(process.memory_info().rss) / 1e6
    except psutil.Error:
        return 0.0
