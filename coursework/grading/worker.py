"""The far side of ``runner``: the processes that run one notebook and its checks."""

import contextlib
import inspect
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

import psutil


def guard(parent: int) -> int:
    """Start the notebook's process. If the grader is killed outright, leave no loop behind.

    This is a process and not a thread, which a student's long C call could keep from running.
    """
    grader = psutil.Process(parent)
    notebook = subprocess.Popen([sys.executable, "-m", "coursework.grading.worker"])
    with contextlib.suppress(psutil.Error):
        while grader.is_running() and grader.status() != psutil.STATUS_ZOMBIE:
            with contextlib.suppress(subprocess.TimeoutExpired):
                return notebook.wait(0.5)
    for process in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.Error):
            process.kill()
    return 1


def skip_slow_import() -> None:
    """jsonschema spends two seconds on this optional parser of IRIs, which nothing here needs."""
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]


def execute(folder: Path) -> None:
    """Run the cells and then the checks, logging as it goes, so a crash loses only the rest."""
    skip_slow_import()
    import otter

    def log(**event: Any) -> None:
        with open(folder / "log", "a", encoding="utf-8") as file:
            file.write(json.dumps(event) + "\n")

    def log_checks() -> None:
        log(checks={test.name: _outcomes(test) for test in standing(shell.user_ns)})

    shell = _shell()
    otter.Notebook.init_grading_mode(str(folder / "tests"))
    os.dup2(sys.stdout.fileno(), sys.stderr.fileno())  # Endless warnings must not fill the disk.
    for source in json.loads((folder / "cells.json").read_bytes()):
        first = source.strip().partition("\n")[0][:70]
        log(place=f"the cell that starts `{first}`")
        result = shell.run_cell(source, store_history=True)
        if error := result.error_before_exec or result.error_in_exec:
            log(error=f"{type(error).__name__}: {error}"[:300])
        log_checks()
    log(place="the final checks")
    for path in sorted(folder.glob("tests/q*.py")):
        check(path, shell.user_ns)
        log_checks()
    log(finished=True)


def check(path: Path, names: dict[str, Any]) -> None:
    """Have otter run one question's checks on a notebook's variables, and remember the result."""
    from otter.execute import Checker
    from otter.nbmeta_config import NBMetadataConfig

    Checker.check(str(path), NBMetadataConfig(), global_env=names)


def standing(names: dict[str, Any]) -> list[Any]:
    """Each question's latest result from otter, but for answers whose names were reused.

    A function counts as it now stands. A check of any other value, once passed, stays passed:
    the written questions ask for experiments, and those naturally use the same names again.
    """
    from otter.execute import Checker

    latest: dict[str, Any] = {}
    for test in Checker.get_results():
        for place, earlier in enumerate(latest.get(test.name, test).test_case_results):
            answers = inspect.signature(earlier.test_case.body.test_func).parameters
            if earlier.passed and not all(callable(names.get(name)) for name in answers):
                test.test_case_results[place] = earlier
        latest[test.name] = test
    return list(latest.values())


def _shell() -> Any:
    """IPython without a kernel, which would double the time and add only what nobody sees."""
    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Config

    class Shell(InteractiveShell):
        def enable_gui(self, gui: object = None) -> None:
            """``%matplotlib inline`` calls this."""

    settings = {"HistoryManager": {"enabled": False}, "InteractiveShell": {"xmode": "Minimal"}}
    shell: Any = Shell.instance(config=Config(settings))
    shell.display_formatter.active_types = ["text/plain"]
    return shell


def _outcomes(test: Any) -> list[dict[str, Any]]:
    return [
        {
            "about": result.test_case.failure_message,
            "points": result.test_case.points,
            "passed": result.passed,
            # The first three lines of otter's message quote the check's source.
            "message": "\n".join(result.message.split("\n")[3:])[:600],
        }
        for result in test.test_case_results
    ]


if __name__ == "__main__":
    if sys.argv[1:]:
        sys.exit(guard(int(sys.argv[1])))
    execute(Path.cwd())
    os._exit(0)  # A thread that the notebook left running must not keep the grader waiting.
