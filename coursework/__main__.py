"""The commands ``assign``, ``grade`` and ``mark``.

Their help needs only the standard library, so that it can be read before anything is installed.
"""

import argparse
import io
import signal
import sys
from pathlib import Path

from coursework.handout.outline import names

from . import DEFAULT_SEED, CourseworkError, Limits

ROOT = Path(__file__).resolve().parents[1]


def main(arguments: list[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    if options.command == "mark":
        from coursework.marking.mark import mark, merge

        if options.merge:
            merge(options.folder, options.merge)
        else:
            mark(options.folder, options.port, options.share, not options.no_browser)
        return 0

    if options.command == "assign":
        from coursework.handout.assign import assign

        assign(list(dict.fromkeys(options.names)) or names(), options.seed, options.out)
        return 0

    from coursework.grading.grade import Order, grade
    from coursework.grading.process import default_jobs

    limits = Limits(options.timeout, options.memory)
    order = Order(
        name=options.name,
        source=options.folder.resolve(),
        out=options.out,
        seed=options.seed,
        archive=options.archive,
        mend=options.mend,
        uncontained=options.uncontained,
        roster=options.roster,
        column=options.column,
        accept=options.accept,
        whose=options.whose,
        limits=limits,
        jobs=options.jobs or default_jobs(limits),
    )
    return 0 if grade(order) else 1


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python tasks.py")
    commands = parser.add_subparsers(dest="command", required=True)
    known = ", ".join(names())

    add = commands.add_parser("assign", description="Make the assignments.").add_argument
    add("names", nargs="*", type=_name, metavar="NAME", help=f"{known} (default: all)")
    add("--seed", type=_seed, default=DEFAULT_SEED, help="picks the data (default: %(default)s)")
    add("--out", type=Path, default=ROOT / "_build" / "coursework", metavar="DIR",
        help="where to put them (default: _build/coursework)")  # fmt: skip

    about = "Grade a download of submissions. Each runs where it can reach no file and no network."
    command = commands.add_parser("grade", description=about)
    add = command.add_argument
    add("name", type=_name, metavar="NAME", help=known)
    add("folder", type=Path, metavar="FOLDER", help="a folder or zip, which is never changed")
    add("--out", type=Path, required=True, metavar="DIR", help="for the grades and the feedback")
    add("--roster", type=Path, metavar="FILE", help="Canvas's or Moodle's gradebook, to fill in")
    add("--column", default="", metavar="TITLE", help="which of Canvas's columns, if it is unclear")
    add("--accept", action="append", default=[], metavar="ID",
        help="grade this student's notebook whatever its stamp says; a file's name also "
        "chooses among their notebooks (may be repeated)")  # fmt: skip
    add("--whose", action="append", default=[], metavar="FILE=ID",
        help="say whose a file is, by its id in students.csv (may be repeated)")  # fmt: skip
    either = command.add_mutually_exclusive_group().add_argument
    either("--seed", type=_seed, help="which hand-out (default: the kept one that most came from)")
    either("--archive", type=Path, metavar="ZIP", help="grade by this autograder.zip")
    add("--mend", action="store_true", help="regrade by today's master, and say what changed")
    add("--uncontained", action="append", default=[], metavar="ID",
        help="run this student's notebook in ordinary Python, with your files and network: "
        "read it first (may be repeated)")  # fmt: skip
    each = "for each submission (default: %(default)s)"
    add("--timeout", type=_positive, default=Limits.seconds, metavar="SECONDS", help=each)
    add("--memory", type=_positive, default=Limits.megabytes, metavar="MB", help=each)
    add("--jobs", type=_positive, help="submissions at a time (default: one for each core)")

    about = "Mark in a page that only this machine can open, until you press Ctrl+C."
    add = commands.add_parser("mark", description=about).add_argument
    add("folder", type=Path, metavar="DIR", help="the --out folder of grade")
    add("--share", type=_share, default=(1, 1), metavar="K/N",
        help="on a copy: hand out only the Kth of N parts of the class")  # fmt: skip
    add("--merge", type=Path, action="append", metavar="COPY",
        help="take in the marks from a copy of DIR, and stop (may be repeated)")  # fmt: skip
    add("--port", type=int, help="default: 8765, or any free port if that one is taken")
    add("--no-browser", action="store_true", help="only print the page's address")
    return parser


def _name(text: str) -> str:
    if text not in names():
        raise argparse.ArgumentTypeError(f"{text!r} is not one of {', '.join(names())}")
    return text


def _seed(text: str) -> int:
    if not text.isdecimal() or int(text) >= 2**32:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 0 to {2**32 - 1}")
    return int(text)


def _share(text: str) -> tuple[int, int]:
    part, _, parts = text.partition("/")
    if not (part.isdecimal() and parts.isdecimal() and 1 <= int(part) <= int(parts)):
        raise argparse.ArgumentTypeError(f"{text!r} is not a share such as 2/3")
    return int(part), int(parts)


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        sys.exit(main())
    except (CourseworkError, OSError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit("\nInterrupted. Run the command again to carry on.")
