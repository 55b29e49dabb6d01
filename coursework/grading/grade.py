"""The command ``grade``: from a download to the grading folder, overwriting nothing."""

import shutil
import tempfile
from collections import Counter
from pathlib import Path

from coursework import DEFAULT_SEED, CourseworkError, Limits
from coursework.handout.outline import Outline, Stamp
from coursework.intake import answers, download, students
from coursework.intake.roster import Roster
from coursework.intake.submissions import Submission
from coursework.marking import reports
from coursework.marking.marks import Marks
from coursework.marking.reports import Row
from coursework.marking.totals import publish
from coursework.record import NOTEBOOKS, ROSTER, STAMP, File, Folder, Record, merged
from coursework.released import carried_over
from tools.wheel import build_wheel

from . import batch
from .runner import NOT_GRADED, Result


def grade(
    name: str,
    source: Path,
    out: Path,
    *,
    seed: int | None,
    archive: Path | None,
    roster: Path | None,
    column: str,
    accept: list[str],
    limits: Limits,
    jobs: int,
) -> bool:
    """Add the download to what ``out`` holds, and grade it. True if nothing is left to run."""
    source, folder = source.resolve(), Folder(out.resolve())
    if not source.exists():
        raise CourseworkError(f"There is no folder or zip called {source}.")
    if folder.path == source:
        raise CourseworkError("--out must differ from the folder of submissions.")
    stamped = folder.path / STAMP
    before = Stamp.find(stamped.read_text(encoding="utf-8")) if stamped.exists() else None
    if before and before.name != name:
        raise CourseworkError(f"{out} holds the grades of {before.name}. Choose another --out.")
    record = folder.load()
    column = column or (record.column if record else "")
    roster = roster or next(folder.path.glob(ROSTER), None)
    people = Roster(roster, name, column) if roster else None

    known = record.files if record else carried_over(folder, before) if before else []
    files = _collect(name, source, folder, known)
    students.identify(files, name, people.by_name if people else lambda _: None)
    _accept(files, accept)
    read = [(file, _read(folder, file)) for file in files if file.is_submission]

    with tempfile.TemporaryDirectory() as scratch:
        if archive is None:
            from coursework.handout.build import build

            if seed is None:
                seed = before.seed if before else _usual_seed(name, [one for _, one in read])
            build(name, seed, build_wheel(Path(scratch)), Path(scratch))
            archive = Path(scratch, "autograder.zip")
        outline = Outline.read(archive)
        if outline.stamp.name != name:
            raise CourseworkError(f"{archive} grades {outline.stamp.name}, not {name}.")
        Marks(folder, outline, [*{file.student for file in files}])  # Refuse before the long part.
        folder.write(STAMP, f"{outline.stamp}\n")
        rows = _rows(read, outline)
        print(f"Grading {outline.stamp}: {len(rows)} to do, {jobs} at a time.", flush=True)
        batch.run_all(rows, outline, archive, folder, limits, jobs)

    batch.find_twins(rows)
    record = Record(outline, files, students.gather(files, rows), people.column if people else "")
    folder.save(record)
    if roster:
        folder.write(ROSTER, roster.read_bytes())
    stray = [file.path for file in files if not file.is_submission]
    folder.write("written.md", reports.written(outline, rows))
    folder.write("skipped.txt", "".join(reports.printable(path) + "\n" for path in stray))
    folder.write("grades.csv", reports.grades(outline, rows))

    statuses = Counter(row.result.status for row in rows)
    print(", ".join(f"{count} {status}" for status, count in statuses.most_common()) + ".")
    if stray:
        print(f"Files that are neither notebooks nor zips: {len(stray)}, listed in skipped.txt.")
    if any(status.startswith("wrong") for status in statuses):
        print("To grade a notebook whatever its stamp says, add --accept and its student's id.")
    print(f"\n{publish(folder, record)}")
    if folder.earlier.exists():
        print(f"Some files have changed. Their earlier versions are in {folder.earlier}")
    if statuses[NOT_GRADED]:
        print("Finished results are kept. Run the same command again to carry on.")
    print(f"Grades: {folder.path / 'grades.csv'}\nStudents: {folder.path / 'students.csv'}")
    if outline.written:
        print(f'To mark the written answers, fill in marks.csv, or: python tasks.py mark "{out}"')
    return not statuses[NOT_GRADED]


def _collect(name: str, source: Path, folder: Folder, known: list[File]) -> list[File]:
    """Keep a copy of each new notebook, once the whole download has proved to be within limits."""
    with tempfile.TemporaryDirectory() as scratch:
        found = download.find(source, folder.path, Path(scratch))
        if not any(file.is_submission for file in [*known, *found]):
            raise CourseworkError(f"There are no notebooks or zips in {source}.")
        (folder.path / NOTEBOOKS).mkdir(parents=True, exist_ok=True)
        for copy in Path(scratch).iterdir():
            shutil.move(copy, folder.path / NOTEBOOKS / copy.name)
    students.tell_apart(found, known, source, name)
    return merged(known, found)


def _accept(files: list[File], wanted: list[str]) -> None:
    for word in wanted:
        chosen = [file for file in files if file.digest and word in (file.student, file.path)]
        if not chosen:
            advice = "Give an id from students.csv, or a file from grades.csv."
            raise CourseworkError(f"--accept {word!r} matches no notebook. {advice}")
        for file in chosen:
            file.accepted = True


def _read(folder: Folder, file: File) -> Submission:
    if file.fault:
        return Submission(file.path, fault=file.fault)
    return folder.notebook(file.path, file.digest).lightened()


def _usual_seed(name: str, found: list[Submission]) -> int:
    """The seed that most notebooks were handed out with. The others' rows will say so."""
    seeds = Counter(s.stamp.seed for s in found if s.stamp and s.stamp.name == name)
    return max(seeds, key=lambda seed: (seeds[seed], seed == DEFAULT_SEED), default=DEFAULT_SEED)


def _rows(read: list[tuple[File, Submission]], outline: Outline) -> list[Row]:
    """A row for each path's latest version, and for an earlier one if the latest is refused."""
    rows: dict[str, Row] = {}
    for file, submission in read:
        accepted = file.accepted and not submission.fault
        result = file.carried or (None if accepted else submission.refusal(outline))
        if file.path in rows:
            if result or not rows[file.path].result.refused:
                continue
            submission.file += " (earlier version)"
        ours = accepted or submission.belongs_to(outline)
        written = answers.written(submission.cells, outline) if ours else {}
        pending = Result(NOT_GRADED, "Grading was interrupted.")
        rows.setdefault(submission.file, Row(file, submission, written, result or pending))
    return list(rows.values())
