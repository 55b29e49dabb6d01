"""The command ``grade``: from a download to the grading folder, stage by stage.

Each stage saves its work before the next begins. So the command may be killed at any moment, and
another may run beside it.
"""

import contextlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from filelock import FileLock, Timeout

from coursework import CourseworkError, Limits
from coursework.handout.archive import Handout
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

from . import choice
from .batch import Batch


@dataclass
class Order:
    """What the instructor asked for."""

    name: str
    source: Path
    out: Path
    seed: int | None
    archive: Path | None
    mend: bool
    uncontained: list[str]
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
    with tempfile.TemporaryDirectory() as copied:
        found = _find(order, store, Path(copied))
        handout = _handout(order, store, found, Path(copied))
        _receive(order, store, found, Path(copied), handout.outline, roster)
    _screen(store)
    finished = _run(order, store, found, handout)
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


def _handout(order: Order, store: Store, found: list[Submission], copied: Path) -> Handout:
    def notebooks() -> Iterator[Submission]:
        for file in found:
            if file.digest and file.is_notebook:
                yield read_notebook(file.path, (copied / file.digest).read_bytes())

    wish = choice.Wish(order.name, order.seed, order.archive, order.mend)
    handout = choice.choose(wish, store, notebooks)
    choice.remember(handout, wish, store)
    return handout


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


def _run(order: Order, store: Store, found: list[Submission], handout: Handout) -> bool:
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
        people = {student.id: student.people for student in class_of(store)}
        numbers = {id: [n for one in own for n in one.numbers] for id, own in people.items()}
        batch = Batch(store, handout, order.limits, numbers, _uncontained(order, store))
        return batch.run(notebooks, order.jobs)


def _uncontained(order: Order, store: Store) -> set[str]:
    """Only a notebook that has been graded already, and so is one that could have been read."""
    paths = set()
    for wanted in order.uncontained:
        sent = [one for one in students.current(store.submissions()) if one.student == wanted]
        if not sent:
            raise CourseworkError(f"--uncontained {wanted!r} is no id in students.csv.")
        if any(one.result is None for one in sent):
            advice = "Grade it without --uncontained, and read it first."
            raise CourseworkError(f"A notebook from {wanted} is new. {advice}")
        held = [one.path for one in sent if one.result and one.result.withheld]
        paths.update(held or [one.path for one in sent])
    return paths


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
