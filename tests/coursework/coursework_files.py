"""Making and reading files, with nothing from the code under test."""

import csv
import io
import zipfile
from pathlib import Path

DATA = Path(__file__).resolve().parents[1] / "data"


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return buffer.getvalue()


def fill(folder, files):
    for name, data in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data if isinstance(data, bytes) else data.encode())
    return Path(folder)


def rows_of(path, delimiter=","):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


def students(*columns):
    """{id: these cells} from out/students.csv."""
    return {row["id"]: tuple(row[c] for c in columns) for row in rows_of("out/students.csv")}


def give(marks, rows=None, column="points", folder="out"):
    """Type {(id, question): text} into marks.csv: as it is now, or as it was read into `rows`."""
    rows = rows or rows_of(f"{folder}/marks.csv")
    rows = {(row["id"], row["question"]): dict(row) for row in rows}
    for (id, question), text in marks.items():
        rows.setdefault((id, question), {"id": id, "question": question})[column] = text
    with open(f"{folder}/marks.csv", "w", encoding="utf-8", newline="") as file:
        table = csv.DictWriter(file, next(iter(rows.values())))
        table.writeheader()
        table.writerows(rows.values())


def summary():
    return Path("out/summary.txt").read_text(encoding="utf-8")


def returned():
    """{name: bytes} from out/return.zip."""
    with zipfile.ZipFile("out/return.zip") as back:
        return {name: back.read(name) for name in back.namelist()}


def text_cell(source, *tags):
    return {"cell_type": "markdown", "metadata": {"tags": list(tags)}, "source": source}


def code_cell(source):
    blank = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    return blank | {"source": source}


def lost(result):
    """{question: the points that it lost}, for those that lost any."""
    failed = [(q, c["points"]) for q, own in result.checks.items() for c in own if not c["passed"]]
    return {q: sum(p for other, p in failed if other == q) for q, points in failed if points}
