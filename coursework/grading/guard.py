"""End a process, and all that it started, when the pipe from the grader closes.

It closes when the grader is done, and also if the grader is killed outright. So an endless loop is
never left behind.
"""

import contextlib
import sys

import psutil


def family(root: psutil.Process) -> list[psutil.Process]:
    try:
        return [root, *root.children(recursive=True)]
    except psutil.Error:
        return []


def end(root: psutil.Process) -> None:
    for process in family(root):
        with contextlib.suppress(psutil.Error):
            process.kill()


if __name__ == "__main__":
    with contextlib.suppress(psutil.Error):
        worker = psutil.Process(int(sys.argv[1]))
        sys.stdin.read()
        end(worker)
