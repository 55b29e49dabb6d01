"""Take over a grading folder from before class.json, which kept results but no notebooks."""

import hashlib
import json
import re
from pathlib import PurePosixPath

from coursework.grading.runner import Result
from coursework.handout.outline import Stamp

from .record import NOTEBOOKS, File, Folder
from .sheet import Sheet, as_typed

_PIECE = re.compile(r"^(## Question [^\n]*)$|^(`{3,})text\n([^\n]*)\n\n(.*?)\n\2$", re.M | re.S)


def carried_over(folder: Folder, stamp: Stamp) -> list[File]:
    """Each row of grades.csv, with its result and a notebook of its answers from written.md."""
    if not (folder.path / "grades.csv").exists():
        return []
    sheet, answers = Sheet.read(folder.path / "grades.csv", ["file", "status"]), _answers(folder)
    files = []
    for _, row in sheet.records():
        path, status = as_typed(sheet.get(row, "file")), sheet.get(row, "status")
        if not (path and status):
            continue
        result = Result(status, sheet.get(row, "reason"))
        if result.ran:
            saved = (
                folder.path / "results" / f"{PurePosixPath(sheet.get(row, 'feedback')).stem}.json"
            )
            try:
                result = Result(**json.loads(saved.read_bytes())["result"])
            except (OSError, ValueError, KeyError, TypeError):
                result = Result("not graded", "Its result is lost. Grade its download again.")
        cells = [{"cell_type": "markdown", "source": text} for text in answers.get(path, [])]
        data = json.dumps({"cells": cells, "metadata": str(stamp) if cells else ""}).encode()
        digest = hashlib.sha256(data).hexdigest()[:32]
        folder.write(f"{NOTEBOOKS}/{digest}", data)
        files.append(File(path, digest=digest, carried=result))
    return files


def _answers(folder: Folder) -> dict[str, list[str]]:
    """For each file, a question's heading and then the answer, in turn."""
    path, heading = folder.path / "written.md", ""
    text = path.read_text(encoding="utf-8", errors="replace") if path.exists() else ""
    found: dict[str, list[str]] = {}
    for piece in _PIECE.finditer(text):
        heading = piece[1] or heading
        if piece[3]:
            found.setdefault(piece[3], []).extend([heading, piece[4].replace("(no answer)", "")])
    return found
