"""A grading folder's state: one SQLite file, and a copy of each file that was handed in.

Any number of commands may use it at once, and any may be killed. It keeps SQLite's default
journal, so that the one file is always the whole of it, and may be copied or lie on a shared disk.
"""

import contextlib
import json
import sqlite3
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path
from threading import RLock
from typing import Any

from coursework.grading.result import Result
from coursework.handout.outline import Outline
from coursework.intake.roster import Roster
from coursework.intake.submissions import Submission, read_notebook

from . import CourseworkError

FORMAT = 2  # Format 1 was class.json and marks.csv: see released.py.
DATABASE = "results/marks.sqlite"
COPIES = "results/notebooks"
_TABLES = [
    "settings (name PRIMARY KEY, value)",
    "submissions (key PRIMARY KEY, about, answers DEFAULT '{}', graded_by DEFAULT '', result)",
    # Only ever added to: see marking/marks.py.
    "changes (number INTEGER PRIMARY KEY, uid UNIQUE, student, question, field, value, replaces,"
    " who, at)",
    # What each row of marks.csv said when it was written: see marking/marks_csv.py.
    "sheet_rows (version, student, question, shown, PRIMARY KEY (version, student, question))",
    # Which answer each open page is on.
    "desks (page PRIMARY KEY, who, student, question, until)",
]
_ABOUT = ["path", "time", "digest", "fault", "source", "student"]
_ABOUT += ["document", "accepted", "chosen", "assigned", "carried"]


class Store:
    """Nothing is made on disk until something is saved. Threads may share one."""

    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self._connection: sqlite3.Connection | None = None
        self._lock = RLock()

    @contextlib.contextmanager
    def transaction(self) -> Iterator[None]:
        """All of the block's writes are kept or none, and nobody else writes meanwhile."""
        with self._lock:
            connection = self._connected()
            if connection.in_transaction:
                yield
                return
            self.sql("BEGIN IMMEDIATE")
            try:
                yield
                self.sql("COMMIT")
            except BaseException:
                connection.rollback()
                raise

    def sql(self, statement: str, *values: object) -> list[Any]:
        with self._lock:
            if statement.startswith("SELECT") and not (self.path / DATABASE).exists():
                return []
            try:
                return self._connected().execute(statement, values).fetchall()
            except sqlite3.DatabaseError as error:
                raise CourseworkError(f"{self.path / DATABASE}: {error}.") from None

    def setting(self, name: str) -> Any:
        rows = self.sql("SELECT value FROM settings WHERE name = ?", name)
        return json.loads(rows[0][0]) if rows else None

    def set(self, name: str, value: object) -> None:
        self.sql("REPLACE INTO settings VALUES (?, ?)", name, json.dumps(value))

    @property
    def is_graded(self) -> bool:
        return self.setting("outline") is not None

    @property
    def outline(self) -> Outline:
        return Outline.of(self.setting("outline"))

    @property
    def roster(self) -> Roster | None:
        kept = self.setting("roster")
        return Roster(kept["text"], "The roster", "", kept["column"]) if kept else None

    @property
    def revision(self) -> int:
        """It rises whenever the class or its results change."""
        return int(self.setting("revision") or 0)

    def save_class(self, outline: Outline, roster: Roster | None) -> None:
        with self._revising():
            self.set("outline", asdict(outline))
            if roster:
                self.set("roster", {"text": roster.text, "column": roster.column})

    def submissions(self) -> list[Submission]:
        """Every version of every file, without its cells, and the latest of each path first."""
        found = []
        rows = self.sql("SELECT about, answers, graded_by, result FROM submissions")
        for about, answers, graded_by, result in rows:
            one = Submission(**json.loads(about), answers=json.loads(answers), graded_by=graded_by)
            one.result = Result(**json.loads(result)) if result else None
            found.append(one)
        return sorted(found, key=lambda one: (one.path, -one.time))

    def save_submissions(self, submissions: list[Submission]) -> None:
        """Make these the files that were handed in. Those already here keep their results."""
        with self._revising():
            kept = {_key(one) for one in submissions}
            for (key,) in self.sql("SELECT key FROM submissions"):
                if key not in kept:
                    self.sql("DELETE FROM submissions WHERE key = ?", key)
            for one in submissions:
                about = json.dumps({name: getattr(one, name) for name in _ABOUT})
                self.sql(
                    "INSERT INTO submissions (key, about) VALUES (?, ?)"
                    " ON CONFLICT (key) DO UPDATE SET about = excluded.about",
                    _key(one),
                    about,
                )

    def save_answers(self, one: Submission) -> None:
        with self._revising():
            statement = "UPDATE submissions SET answers = ? WHERE key = ?"
            self.sql(statement, json.dumps(one.answers), _key(one))

    def save_result(self, one: Submission) -> None:
        result = json.dumps(asdict(one.result)) if one.result else None
        with self._revising():
            statement = "UPDATE submissions SET result = ?, graded_by = ? WHERE key = ?"
            self.sql(statement, result, one.graded_by, _key(one))

    def copy_of(self, one: Submission) -> Path:
        return self.path / COPIES / one.digest

    def opened(self, one: Submission) -> Submission:
        """The same with its cells, which a whole class has no room to keep in memory."""
        if one.fault:
            return one
        read = read_notebook(one.path, self.copy_of(one).read_bytes())
        return replace(
            one, cells=read.cells, metadata=read.metadata, stamp=read.stamp, fault=read.fault
        )

    @contextlib.contextmanager
    def _revising(self) -> Iterator[None]:
        with self.transaction():
            yield
            self.set("revision", self.revision + 1)

    def _connected(self) -> sqlite3.Connection:
        if self._connection is None:
            (self.path / COPIES).mkdir(parents=True, exist_ok=True)
            self._connection = sqlite3.connect(
                self.path / DATABASE, timeout=120, isolation_level=None, check_same_thread=False
            )
            ((version,),) = self.sql("PRAGMA user_version")
            if version > FORMAT:
                raise CourseworkError(f"{self.path} was graded by a newer version of this project.")
            if version < FORMAT:
                with self.transaction():
                    for table in _TABLES:
                        self.sql(f"CREATE TABLE IF NOT EXISTS {table}")
                    self.sql(f"PRAGMA user_version = {FORMAT}")
        return self._connection


def _key(one: Submission) -> str:
    return json.dumps([one.path, one.digest])
