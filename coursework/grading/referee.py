"""The derivation checker, in a process of its own, so that no text can hold up a class.

A derivation is never run as code. So it needs no containing, and one process serves many students.
"""

import atexit
import contextlib
import json
import sys
from dataclasses import asdict
from queue import Empty, SimpleQueue
from threading import Event
from typing import Any

from coursework import Limits
from coursework.handout.archive import Task

from . import process
from .launchers import Ordinary

_LIMITS = Limits(seconds=60, megabytes=500)
_idle: "SimpleQueue[tuple[process.Process, contextlib.ExitStack]]" = SimpleQueue()


def report(text: str, task: Task) -> dict[str, Any] | None:
    """The checker's report, or None if it did not finish."""
    try:
        checker, closing = _idle.get_nowait()
    except Empty:
        closing = contextlib.ExitStack()
        atexit.register(closing.close)
        checker = closing.enter_context(process.started(Ordinary(__name__), _LIMITS, Event()))
    checker.allow(_LIMITS.seconds)
    try:
        reply = checker.exchange({"text": text, "task": asdict(task)})
    except process.Stopped:
        closing.close()
        return None
    _idle.put((checker, closing))
    return reply


def _serve() -> None:
    from lsq_checker import check_steps

    for line in sys.stdin:
        request = json.loads(line)
        keys = ("given", "start", "goal", "milestones", "form")
        derivation = check_steps(request["text"], **{key: request["task"][key] for key in keys})
        print(json.dumps(derivation.report()), flush=True)


if __name__ == "__main__":
    _serve()
