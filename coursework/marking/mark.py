"""The command ``mark``: serve the marking page, or take in an assistant's copy of the folder."""

from pathlib import Path

from coursework import CourseworkError
from coursework.released import open_folder
from coursework.store import Store

from . import outputs
from .marks import Marks
from .totals import class_of, standings


def mark(path: Path, port: int | None, share: tuple[int, int], open_browser: bool) -> None:
    from .server import serve

    store = _graded(path)
    marks = Marks(store)
    outputs.read_marks(marks, standings(class_of(store), store.outline, marks))
    serve(store, port, share, open_browser)
    print(f"\n{outputs.write_all(store)}")


def merge(path: Path, copies: list[Path]) -> None:
    store = _graded(path)
    marks = Marks(store)
    class_ = standings(class_of(store), store.outline, marks)
    outputs.read_marks(marks, class_)
    for copy in copies:
        other = _graded(copy)
        if other.outline.stamp != store.outline.stamp:
            raise CourseworkError(
                f"{copy} holds {other.outline.stamp}, so it is no copy of {path}, "
                f"which holds {store.outline.stamp}."
            )
        before = marks.count
        marks.merge(other)
        outputs.read_marks(marks, class_, other)
        print(f"Changes taken from {copy}: {marks.count - before}.")
    print(f"\n{outputs.write_all(store)}")


def _graded(path: Path) -> Store:
    store = open_folder(path)
    if not store.is_graded:
        raise CourseworkError(f'{path} is no grading folder. Run grade with --out "{path}" first.')
    return store
