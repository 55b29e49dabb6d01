"""The project's commands. Each installs what it needs into .venv the first time.

python tasks.py book     run every cell and build the site in _build/html
python tasks.py serve    build the site if it is stale, and serve it on this machine
python tasks.py lab      open your own copies of the chapters in JupyterLab
python tasks.py test     run every test, or with --quick the quick ones
python tasks.py web      rebuild the live figures' script, after an edit in web/
python tasks.py pdf      print the book and the slides to _build/pdf
python tasks.py assign   make the coursework in _build/coursework
python tasks.py grade NAME FOLDER --out DIR     grade a folder of submissions
python tasks.py mark DIR                        mark them, in a page on this machine

Add --help to a command to learn more. That installs nothing.
"""

# This file keeps to syntax that old Pythons can parse, so that they reach the message below.
import os
import subprocess
import sys

ROOT = os.path.dirname(os.path.abspath(__file__))
COURSEWORK = ("assign", "grade", "mark")
# The other commands' help. Each is the module of its name in tools/, but for test.
USAGE = {
    "book": """book

Run the cells of every chapter that has changed, and build the site in _build/html.""",
    "serve": """serve [--port PORT]

Build the site if it is stale, and serve it to this machine alone until you press Ctrl+C.
  --port PORT   the default is 8000, or any free port if that one is taken""",
    "lab": """lab [--source] [JupyterLab's options]

Open the chapters in JupyterLab, as notebooks of your own in notebooks/.
A notebook that you have changed or run is never overwritten.
  --source   for authors: edit the book's own Markdown, in chapters/""",
    "test": """test [--quick] [pytest's options and paths]

Run every test, building the site first if it is stale.
  --quick   only tests/unit and tests/web, without those marked slow""",
    "web": """web

Rebuild lsq_helpers/live/static/figures.js from web/.""",
    "pdf": """pdf

Print the book and the slides to _build/pdf. This needs Chromium or Chrome.""",
}


def module(command, arguments):
    # type: (str, list[str]) -> list[str]
    """What follows ``python -m``."""
    if command in COURSEWORK:
        return ["coursework", command] + arguments
    if command != "test":
        return ["tools." + command] + arguments
    if "--quick" in arguments:
        others = [word for word in arguments if word != "--quick"]
        arguments = ["-m", "not slow", "-o", "testpaths=tests/unit tests/web"] + others
    workers = ["-n", "auto", "--maxprocesses", "4", "--dist", "loadfile", "--no-loadscope-reorder"]
    return ["pytest"] + workers + arguments


def main():
    # type: () -> int
    if tuple(sys.version_info) < (3, 11):
        sys.exit("This project needs Python 3.11 or newer, and this is " + sys.version.split()[0])
    command, arguments = sys.argv[1] if sys.argv[1:] else "--help", sys.argv[2:]
    if command in ("-h", "--help"):
        print(__doc__)
        return 0
    if command not in USAGE and command not in COURSEWORK:
        sys.exit("There is no command called " + repr(command) + ".\n\n" + str(__doc__))
    if "-h" in arguments or "--help" in arguments:
        if command in COURSEWORK:
            from coursework.__main__ import main as coursework

            return coursework([command, "--help"])
        print("usage: python tasks.py " + USAGE[command])
        return 0

    from tools import environment

    python = environment.prepare()
    child = subprocess.Popen(
        [python, "-m"] + module(command, arguments),
        # The coursework commands take paths, which are relative to where the user stands.
        cwd=None if command in COURSEWORK else ROOT,
        env=environment.variables(python),
    )
    while True:
        try:
            return child.wait()
        except KeyboardInterrupt:
            continue  # The child got the same Ctrl+C, and decides what it means.


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit("\nInterrupted. Run the command again to carry on.")
