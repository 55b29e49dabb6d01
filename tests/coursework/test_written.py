"""Written answers: finding them and showing them."""

import json
from html.parser import HTMLParser

import pytest
from coursework_files import code_cell, text_cell

from coursework.handout import kept
from coursework.handout.outline import PLACEHOLDER
from coursework.intake import answers
from coursework.intake.submissions import Cell, read_notebook
from coursework.marking import inert_html


def place(cells, start):
    return next(n for n, cell in enumerate(cells) if "".join(cell["source"]).startswith(start))


def move(cells, start, to):
    cells.insert(to, cells.pop(place(cells, start)))


EDITS = {
    "nothing": lambda c: None,
    "a heading deleted": lambda c: c.pop(place(c, "## Question 9")),
    "both headings deleted": lambda c: [c.pop(place(c, f"## Question {n}")) for n in (8, 9)],
    "an answer below the summary": lambda c: move(c, "Nine", len(c)),
    "the first answer below the summary": lambda c: move(c, "Eight", len(c)),
    "an answer above its heading": lambda c: move(c, "Nine", place(c, "## Question 9")),
    "the closing cell deleted": lambda c: c.pop(place(c, "## Handing in")),
}


@pytest.fixture(scope="module")
def found(released_archive, work):
    def find(*edits):
        data = json.loads(work(0, "Eight.", "Nine."))
        for edit in edits:
            edit(data["cells"])
        cells = read_notebook("", json.dumps(data).encode()).cells
        return answers.written(cells, kept.read(released_archive).outline)

    return find


@pytest.mark.parametrize("edit", EDITS)
def test_answers_are_found_after_an_edit(edit, found):
    assert {q: a.text for q, a in found(EDITS[edit]).items()} == {"q8": "Eight.", "q9": "Nine."}


@pytest.mark.parametrize("edit", EDITS)
def test_without_metadata_an_answer_is_still_shown_under_its_question(edit, found):
    got = found(EDITS[edit], lambda cells: [cell.pop("metadata") for cell in cells])
    assert "Eight." in got["q8"].text and "Nine." in got["q9"].text
    assert got["q9"].text == "Nine." or got["q9"].note


@pytest.mark.parametrize("cell", [text_cell("Typed above."), code_cell("# Typed above.")])
@pytest.mark.parametrize("number, start", [(8, "Eight"), (9, "Nine")])
def test_an_answer_in_a_new_cell_above_its_heading_is_shown(number, start, cell, found):
    def edit(cells):
        cells[place(cells, start)]["source"] = PLACEHOLDER
        cells.insert(place(cells, f"## Question {number}"), cell)

    answer = found(edit)[f"q{number}"]
    assert answer.text == cell["source"] and answer.note


def test_a_students_markup_is_shown_as_text():
    markup = '"><script>x</script><a href="x" onclick="x">[a](b) <http://c> ![d](e) $<b>$'
    bundles = [{kind: markup} for kind in ("text/plain", "text/markdown", "image/png")]
    bundles += [{"text/html": f"<svg>{markup}</svg>{markup}"}, {"application/javascript": "x"}]
    outputs = [{"data": data} for data in bundles] + [{"text": markup}, {"ename": markup}, 7]
    page = inert_html.cell(Cell("markdown", markup)) + inert_html.cell(
        Cell("code", markup, outputs=outputs)
    )
    tags, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.feed(page)
    assert {tag for tag, _ in tags} == {"p", "em", "pre", "img"}
    assert {name for _, attributes in tags for name in attributes} == {"class", "alt", "src"}
    assert all(a["src"].startswith("data:image/") for tag, a in tags if tag == "img")


def test_no_words_vanish_into_markup():
    page = inert_html.markdown(
        "[note]: one\n\n<!-- two -->\n\n![three](attachment:a)", {"a": "data:"}
    )
    assert all(word in page for word in ("one", "two", "three"))
