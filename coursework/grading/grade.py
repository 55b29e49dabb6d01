"""The command ``grade``: from a download to the grading folder, stage by stage.

Each stage saves its work before the next begins. So the command may be killed at any moment, and
another may run beside it.
"""

import contextlib
import os
import shutil
import tempfile
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

from filelock import FileLock, Timeout

from coursework import DEFAULT_SEED, CourseworkError, Limits
from coursework.handout.outline import Outline
from coursework.intake import answers, arrivals, copies, download, students
from coursework.intake.roster import Roster
from coursework.intake.submissions import Submission, read_notebook
from coursework.marking import outputs, refiling
from coursework.marking.marks import Marks
from coursework.marking.totals import class_of, standings
from coursework.released import open_folder
from coursework.sheet import read_text
from coursework.store import COPIES, Store
from tools.wheel import build_wheel

from . import batch


@dataclass
class Order:
    """What the instructor asked for."""

    name: str
    source: Path
    out: Path
    seed: int | None
    archive: Path | None
    roster: Path | None
    column: str
    accept: list[str]
    whose: list[str]
    limits: Limits
    jobs: int


def grade(order: Order) -> bool:
    """Add the download to what the folder holds, and grade it. True if nothing is left to run."""
    store = _open(order)
    roster = _roster(order, store)
    with tempfile.TemporaryDirectory() as copied, tempfile.TemporaryDirectory() as built:
        found = _find(order, store, Path(copied))
        archive = _handout(order, store, found, Path(copied), Path(built))
        _receive(order, store, found, Path(copied), Outline.read(archive), roster)
        _screen(store)
        finished = _run(order, store, found, archive)
    _compare(store)
    _report(order, store)
    return finished


def _open(order: Order) -> Store:
    if not order.source.exists():
        raise CourseworkError(f"There is no folder or zip called {order.source}.")
    if order.out.resolve() == order.source:
        raise CourseworkError("--out must differ from the folder of submissions.")
    store = open_folder(order.out)
    if store.is_graded:
        if (theirs := store.outline.stamp.name) != order.name:
            raise CourseworkError(
                f"{order.out} holds the grades of {theirs}. Choose another --out."
            )
        # Now, since its marks are for the answers as they were, and a fault should stop us early.
        marks = Marks(store)
        outputs.read_marks(marks, standings(class_of(store), store.outline, marks))
    return store


def _roster(order: Order, store: Store) -> Roster | None:
    """A new one, if the instructor gave a file or chose another column."""
    kept = store.roster
    column = order.column or (kept.column if kept else "")
    if order.roster:
        return Roster(read_text(order.roster), str(order.roster), order.name, column)
    if kept and order.column:
        return Roster(kept.text, "the roster", order.name, column)
    return None


def _find(order: Order, store: Store, copied: Path) -> list[Submission]:
    found = download.find(order.source, store.path, copied)
    if not store.is_graded and not any(file.is_notebook for file in found):
        raise CourseworkError(f"There are no notebooks or zips in {order.source}.")
    return found


def _handout(
    order: Order, store: Store, found: list[Submission], copied: Path, built: Path
) -> Path:
    """The autograder archive to grade by."""
    if order.archive:
        if (theirs := Outline.read(order.archive).stamp.name) != order.name:
            raise CourseworkError(f"{order.archive} grades {theirs}, not {order.name}.")
        return order.archive
    from coursework.handout.build import build

    seed = order.seed
    if seed is None:
        seed = store.outline.stamp.seed if store.is_graded else _usual_seed(order, found, copied)
    build(order.name, seed, build_wheel(built), built)
    return built / "autograder.zip"


def _usual_seed(order: Order, found: list[Submission], copied: Path) -> int:
    """The seed that most notebooks were handed out with. The others' rows will say so."""
    digests = [file.digest for file in found if file.digest and file.is_notebook]
    stamps = [read_notebook("", (copied / digest).read_bytes()).stamp for digest in digests]
    seeds = Counter(stamp.seed for stamp in stamps if stamp and stamp.name == order.name)
    return max(seeds, key=lambda seed: (seeds[seed], seed == DEFAULT_SEED), default=DEFAULT_SEED)


def _receive(
    order: Order,
    store: Store,
    found: list[Submission],
    copied: Path,
    outline: Outline,
    roster: Roster | None,
) -> None:
    """Keep the files and the roster, and say whose each file is."""
    (store.path / COPIES).mkdir(parents=True, exist_ok=True)
    for copy in copied.iterdir():
        kept = store.path / COPIES / copy.name
        if not kept.exists():  # It gets its name only once it is whole.
            Path(shutil.move(copy, kept.with_suffix(f".{os.getpid()}"))).replace(kept)
    with store.transaction():
        store.save_class(outline, roster)
        known, roster = store.submissions(), store.roster
        before = {file.path: file.student for file in known}
        arrivals.tell_apart(found, known, order.source, order.name)
        files = arrivals.merged(known, found)
        arrivals.identify(files, roster, order.name)
        if order.whose:
            arrivals.assign(files, order.whose, roster)
            arrivals.identify(files, roster, order.name)
        arrivals.accept(files, order.accept)
        store.save_submissions(files)
        refiling.follow(Marks(store), before, files)


def _screen(store: Store) -> None:
    """Find each notebook's written answers, and refuse those that are not from this hand-out."""
    outline, changed = store.outline, []
    for one in store.submissions():
        if not one.is_notebook:
            continue
        opened = store.opened(one)
        refusal = None if one.accepted and not opened.fault else opened.refusal(outline)
        found = answers.fingerprints(opened, outline)
        is_new_verdict = not one.carried and refusal != one.result and (refusal or one.is_refused)
        if found != one.answers or is_new_verdict:
            changed.append((replace(one, answers=found, result=refusal), is_new_verdict))
    with store.transaction():
        for one, is_new_verdict in changed:
            store.save_answers(one)
            if is_new_verdict:
                store.save_result(one)


def _run(order: Order, store: Store, found: list[Submission], archive: Path) -> bool:
    """Run all that is waiting; or, if another command is doing that, only this download."""
    with contextlib.ExitStack() as held:
        paths = None
        try:
            held.enter_context(FileLock(store.path / "results" / "grading.lock", timeout=0))
        except Timeout:
            paths = {file.path for file in found}
        notebooks = [
            one
            for one in students.current(store.submissions())
            if not one.is_refused and not one.carried and (paths is None or one.path in paths)
        ]
        return batch.run_all(notebooks, store, archive, order.limits, order.jobs)


def _compare(store: Store) -> None:
    while True:  # until no other command has added to the class meanwhile
        counting = _counting(store)
        alike = copies.find(map(store.opened, counting), store.outline)
        with store.transaction():
            if [one.digest for one in _counting(store)] == [one.digest for one in counting]:
                store.set("copies", alike)
                return


def _counting(store: Store) -> list[Submission]:
    return [s.submission for s in class_of(store) if s.submission and not s.result.refused]


def _report(order: Order, store: Store) -> None:
    print(f"\n{outputs.write_all(store)}")
    print(f"Students: {store.path / 'students.csv'}")
    print(f'To mark, fill in marks.csv, or: python tasks.py mark "{order.out}"')
