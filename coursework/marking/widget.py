"""The widget that `mark` shows: one written question, one student after another."""

from html import escape
from pathlib import Path
from typing import Any

import ipywidgets as widgets

from coursework import CourseworkError
from coursework.handout.outline import Question
from coursework.intake import answers
from coursework.intake.submissions import Cell
from coursework.record import Folder, Student
from coursework.sheet import number, spelled

from . import marks, render
from .lab import graded
from .marks import Mark, Marks
from .reports import printable
from .totals import everyone, publish


class Marker(widgets.VBox):
    """Marks the grading folder at ``path``. Nothing is held here that marks.csv lacks."""

    def __init__(self, path: str) -> None:
        self.folder = Folder(Path(path).resolve())
        record = graded(self.folder)
        enrolled = everyone(self.folder, record)
        self.outline, self.ids = record.outline, [student.id for student in enrolled]
        self.students = [student for student in enrolled if student.answers]

        titles = [(f"{q.name[1:]}: {q.title}", q) for q in self.outline.written]
        first = next((q for q in self.outline.written if self.waiting(q)), titles[0][1])
        self.question = widgets.Dropdown(description="Question", options=titles, value=first)
        names = [(_label(student), place) for place, student in enumerate(self.students)]
        self.student = widgets.Dropdown(description="Student", options=names)
        self.answer, self.rubric = widgets.HTMLMath(), widgets.HTMLMath()
        self.status, self.summary = widgets.HTML(), widgets.HTML()
        # Two take turns, so a keystroke that arrives after Enter still goes to its own student.
        self.entries = [_Entry(self), _Entry(self)]
        moves = [
            _button("Previous", lambda: self.step(-1)),
            _button("Next", lambda: self.step(1)),
            _button("Next to mark", self.next_to_mark),
        ]
        self.answer.add_class("lsq-answer")
        right = widgets.VBox([*self.entries, self.status, self.rubric]).add_class("lsq-side")
        css = Path(__file__).with_name("marker.css").read_text(encoding="utf-8")
        super().__init__(
            [
                widgets.HTML(f"<style>{css}</style>"),
                widgets.HBox([self.question, self.student, widgets.HBox(moves)]),
                widgets.HBox([self.answer, right]),
                _button("Write the totals and the feedback", self.add_up),
                self.summary,
            ]
        )
        self.add_class("lsq-marker")
        self.question.observe(lambda _: self.start(), "value")
        self.student.observe(lambda _: self.show(), "value")
        self.start()

    def start(self) -> None:
        """Show the chosen question, at its first answer that needs a mark."""
        question = self.question.value
        model, word, rubric = question.answer.rpartition("**Rubric.**")
        self.rubric.value = (
            render.markdown(word + rubric)
            + _folded("The question", render.markdown(question.prompt))
            + _folded("The model answer", render.markdown(model))
        )
        self.go(min(self.waiting(question), default=0))

    def show(self) -> None:
        question, student = self.question.value, self.students[self.student.value]
        cells = self.folder.notebook(student.file, student.digest).cells
        self.answer.value = self._page(student, question, cells)
        self.entries.reverse()
        try:
            self.entries[0].present(student, question, self.read().get(student.id, question.name))
            self.say("Enter goes to the next answer.")
        except (CourseworkError, OSError) as error:
            self.say(str(error), alarm=True)
        # Only now: with no field in focus, JupyterLab would take a typed digit for a command.
        self.entries[1].layout.display = "none"

    def go(self, place: int) -> None:
        if place == self.student.value:
            self.show()
        self.student.value = place

    def step(self, by: int) -> None:
        self.go((self.student.value + by) % len(self.students))

    def next_to_mark(self) -> None:
        waiting = self.waiting(self.question.value)
        if waiting:
            self.go(next((place for place in waiting if place > self.student.value), waiting[0]))
        else:
            self.say("This question is done. Choose another, or write the totals.")

    def read(self) -> Marks:
        return Marks(self.folder, self.outline, self.ids)

    def waiting(self, question: Question) -> list[int]:
        """The places of the students whose answer to this question has no settled mark."""
        try:
            sheet = self.read()
        except (CourseworkError, OSError):
            return list(range(len(self.students)))  # `show` says what is wrong.
        given = [sheet.get(student.id, question.name) for student in self.students]
        return [place for place, mark in enumerate(given) if mark.points is None or mark.check]

    def save(self, student: Student, question: Question, **cells: Any) -> bool:
        try:
            with marks.editing(self.folder, self.outline, self.ids) as sheet:
                if "points" in cells:
                    cells["points"] = sheet.sheet.spelled(cells["points"])
                sheet.put(student, question, **cells)
        except (CourseworkError, OSError) as error:
            self.say(f"NOT SAVED. If marks.csv is open elsewhere, close it.\n{error}", alarm=True)
            return False
        self.say("Saved.")
        return True

    def add_up(self) -> None:
        try:
            said = publish(Folder(self.folder.path), graded(self.folder))
        except (CourseworkError, OSError) as error:
            said = str(error)
        self.summary.value = f"<pre>{escape(said)}</pre>"

    def say(self, text: str, *, alarm: bool = False) -> None:
        done = len(self.students) - len(self.waiting(self.question.value))
        line = escape(text) if alarm else f"{done} of {len(self.students)} marked. {text}"
        self.status.value = f'<p role="status" class="{"lsq-alarm" * alarm}">{line}</p>'

    def _page(self, student: Student, question: Question, cells: list[Cell]) -> str:
        answer = answers.written(cells, self.outline)[question.name]
        page = f'<p class="lsq-alarm">{answer.note}</p>' * bool(answer.note)
        nothing = "<p><em>No answer was found under this question's heading.</em></p>"
        page += "".join(map(render.cell, answer.cells)) or nothing
        shown = dict.fromkeys((q.name for q in self.outline.automatic), "")
        for place, cell in answers.sections(cells, self.outline):
            if place in shown and not cell.source.startswith("grader.check("):
                shown[place] += render.outputs(cell)
        own = "".join(f"<h4>Question {q[1:]}</h4>{html}" for q, html in shown.items() if html)
        page += f"<hr><h3>Their outputs, as saved</h3>{own or '<p>None were saved.</p>'}"
        # An unpaired surrogate would stop the widget's message on its way.
        page = page.encode(errors="replace").decode()
        return f'<div class="lsq-page" tabindex="0">{render.own_macros(page)}</div>'


class _Entry(widgets.VBox):
    """The fields for one answer's mark and comment."""

    def __init__(self, marker: Marker) -> None:
        self.marker, self.listening = marker, False
        self.points = widgets.Text(placeholder="unmarked")
        self.comment = widgets.Textarea(description="Comment", rows=3)
        self.warning = widgets.HTML()
        self.doubt = widgets.HBox([self.warning, _button("Keep the mark", self.save_points)])
        super().__init__([self.doubt, self.points, self.comment], layout={"display": "none"})
        self.points.observe(lambda _: self.save_points() if self.listening else None, "value")
        self.comment.observe(lambda _: self.save_comment() if self.listening else None, "value")
        self.points.on_msg(self.on_enter)

    def present(self, student: Student, question: Question, mark: Mark) -> None:
        self.student, self.question, self.before = student, question, mark
        self.listening = False
        self.points.value, self.comment.value = spelled(mark.points), mark.comment
        self.listening = True
        self.points.description = f"Out of {question.points}"
        self.warning.value = f'<p class="lsq-alarm">Check this mark: {escape(mark.check)}.</p>'
        self.doubt.layout.display = None if mark.check else "none"
        self.layout.display = None
        self.points.focus()

    def save_comment(self) -> None:
        self.marker.save(self.student, self.question, comment=self.comment.value)
        if marks.complaint(self.points.value, self.question):
            self.save_points()  # Its warning must not give way to "Saved".

    def save_points(self) -> bool:
        student, question, before = self.student, self.question, self.before
        if fault := marks.complaint(self.points.value, question):
            # On the way to typing 15, the 1 was saved.
            self.marker.save(student, question, points=before.points, check=before.check)
            self.marker.say(f"NOT SAVED for {_label(student)}: {fault}", alarm=True)
            return False
        points, seen = number(self.points.value), student.answers[question.name]
        self.doubt.layout.display = "none"
        return self.marker.save(student, question, points=points, check="", answer=seen)

    def on_enter(self, _: object, message: dict[str, str], __: object) -> None:
        if message.get("event") == "submit" and self.save_points():
            self.marker.next_to_mark()


def _label(student: Student) -> str:
    return printable(student.id if student.name == student.id else f"{student.name} ({student.id})")


def _button(words: str, action: Any) -> widgets.Button:
    button = widgets.Button(description=words)
    button.on_click(lambda _: action())
    return button


def _folded(title: str, html: str) -> str:
    return f"<details><summary>{title}</summary>{html}</details>" if html else ""
