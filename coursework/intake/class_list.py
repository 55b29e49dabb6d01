"""The columns of a plain class list, which comes from no course site and has only its headings."""

import re
from dataclasses import dataclass

from coursework.sheet import Rows

_FULL_NAME = r"(student|full|student full)? ?name|student"
_SURNAME = r"(last|family) ?name|surname|nachname|nom|apellidos?|cognome|achternaam"
_GIVEN_NAME = r"(first|given) ?names?|forenames?|vorname|prénom|nombre|nome|voornaam"
_NUMBER = r"(student ?)?(id|id ?number)|student ?(number|no)|matrikelnummer|matricule|matr[ií]c.la"
_LOGIN = r"login|user ?name|net ?id"
_EMAIL = r"(student )?e ?mail( address| adresse)?"
_PARTICIPANT = re.compile(r"\D{3,}\d+")  # as in Moodle's "Teilnehmer/in7"


@dataclass
class Columns:
    """``names`` has the surname first. ``numbers`` has what else names a student, the id first."""

    names: list[str]
    numbers: list[str]


def columns(rows: Rows, top: int) -> Columns | None:
    """None unless ``rows[top]`` heads a list with a name, and a number, login or e-mail."""
    header = rows[top]

    def headed(*patterns: str) -> list[str]:
        plain = {name: " ".join(re.findall(r"[^\W_]+", name.casefold())) for name in header}
        return [name for p in patterns for name in header if re.fullmatch(p, plain[name])]

    surname, given, full = headed(_SURNAME), headed(_GIVEN_NAME), headed(_FULL_NAME)
    names = [*(surname or full)[:1], *given[:1]]  # In German, "Name" may be the surname.
    numbers = headed(_NUMBER, _LOGIN, _EMAIL)
    if not names or not numbers or headed("identifier", "sis user id"):
        return None
    # Moodle's worksheet, too, may start with "ID" and "Name".
    firsts = [row[0].strip() for row in rows[top + 1 :] if row and row[0].strip()]
    if header[0] not in headed(_LOGIN) and firsts and all(map(_PARTICIPANT.fullmatch, firsts)):
        return None
    return Columns(names, numbers)
