"""gradebook.csv: who, and the marks that we filled in.

Canvas imports every cell that differs from what it holds, blanks included, and Moodle does the
same with its comments. So no other column goes back, and no row that has no total.
"""

from collections import Counter
from dataclasses import replace

from coursework.intake.roster import Roster
from coursework.intake.sites import MOODLE
from coursework.sheet import number, spelled

from .totals import Standing


def filled(roster: Roster, class_: list[Standing]) -> tuple[str, list[str]]:
    """The file's text, and lines for the summary."""
    sheet = roster.sheet
    marks: dict[str, float] = {}
    replaced, kept, scales = [], [], set[str]()
    alike = Counter(person.name for person in roster.people.values())
    for standing in class_:
        total, ours = standing.total, standing.outline.total
        if total is None:
            continue
        for person in standing.student.people:
            before = sheet.get(person.row, roster.column)
            name = person.name if alike[person.name] == 1 else f"{person.name} ({person.id})"
            if any(map(str.isalpha, before)):  # such as Canvas's EX, for excused
                kept.append(f"{name} ({before})")
                continue
            out_of = roster.out_of(person) or ours
            marks[person.id] = round(total * out_of / ours, 2)
            if number(before) not in (None, marks[person.id]):
                replaced.append(f"{name} (was {before})")
            if out_of != ours:
                scales.add(f"  Scaled from {ours} points to the site's {spelled(out_of)}.")

    wanted = [*roster.needed, roster.column]
    places = [n for n, name in enumerate(sheet.header) if name in wanted or name.strip() in wanted]

    def only_ours(row: list[str]) -> list[str]:
        return [row[place] if place < len(row) else "" for place in places]

    rows = [only_ours(sheet.header)]
    if roster.possible:
        rows.append(only_ours(roster.possible))
    out = replace(sheet, rows=rows, top=0)
    for person in roster.people.values():
        if person.id in marks:
            rows.append(only_ours(person.row))
            # Both sites read a point in any language, and Moodle in English reads 0,85 as 0.
            out.set(rows[-1], roster.column, spelled(marks[person.id]))

    count = f"{len(marks)} of {len(roster.people)}"
    said = [f"gradebook.csv: {count} filled in, under {roster.column!r}.", *sorted(scales)]
    lists = {"Replacing another mark": replaced, "Left alone": kept}
    said += [f"  {what}: {'; '.join(names)}." for what, names in lists.items() if names]
    if roster.site == MOODLE and marks:
        said.append(
            "  Once a mark is imported, Moodle ignores that row of this worksheet. Before you "
            "import again, download a fresh worksheet and give it to grade with --roster."
        )
    return out.text(), said
