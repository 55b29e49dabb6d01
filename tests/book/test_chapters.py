"""What every chapter owes its reader, read off the built pages."""

import json
import re
from urllib.parse import unquote, urlsplit

import pytest

from coursework.problems import FAMILIES
from coursework.problems.exercises import ENTERED
from lsq_exercises.catalogue import EXERCISES
from lsq_helpers.palette import ROLE_COLOURS
from tools import notebooks

PAGES = [page.stem for page in notebooks.pages()]
CHAPTERS = [name for name in PAGES if re.match(r"0[1-9]-", name)]
KINDS = {"Predict, then drag", "Work it out", "Derive", "Code"}


@pytest.mark.parametrize("name", CHAPTERS)
def test_has_a_live_figure_a_check_and_a_summary(name, built):
    assert built[name].select(".lsq-host")
    assert built[name].select(".lsq-checked")
    assert built[name].select("section#what-to-remember")


@pytest.mark.parametrize("name", CHAPTERS)
def test_exercises_are_graded_mixed_and_solved(name, built):
    exercises = built[name].select("section#exercises > section")
    assert len(exercises) >= 4
    kinds = set()
    for number, exercise in enumerate(exercises, start=1):
        assert exercise.h3.get_text().startswith(f"Exercise {int(name[:2])}.{number}:")
        kind, stars = exercise.p.get_text().split(" · ")
        assert re.fullmatch("★+☆*", stars)
        kinds.add(kind)
        (solution,) = exercise.select("details.solution")
        assert not solution.has_attr("open")
        assert not solution.select(".highlight-python"), "this code did not run"
        if kind.startswith("Predict"):
            named = exercise.select(':scope > :not(details) a[href^="#figure-"]')
            assert named, "the question must name its figure, which brings it within reach"
        if kind == "Code":
            assert "✓ Right on all" in solution.get_text()
            assert "Your turn" in exercise.get_text()
    assert kinds <= KINDS and len(kinds) >= 3


def test_every_exercise_answers_back_in_one_way(built):
    entered = []
    for page in built.values():
        for exercise in page.select(".lsq-exercise"):
            parts = json.loads(page.find(id="lsq-exercises").string)["parts"]
            title = re.sub(r"exercise-\w+-\d+-", "", exercise["id"])
            kind = exercise.p.get_text().split(" · ")[0]
            assert (title in parts) == (kind not in ("Code", "Derive")), exercise["id"]
            entered += [title] if title in parts else []
    assert len(entered) == len(ENTERED)


@pytest.mark.parametrize("name", CHAPTERS)
def test_each_derivation_to_do_has_a_hint_and_milestones(name, sources):
    blanks = re.findall(r"\.\.\.\n\"\"\", (.*?)<details class=\"solution\">", sources[name], re.S)
    assert 2 * len(blanks) == sources[name].count("goal=")
    assert all("milestones=" in rest and '<details class="hint">' in rest for rest in blanks)


def test_the_practice_page_says_what_to_read_for_each_family(built):
    rows = built["practice"].select("#where-each-kind-is-explained tbody tr")
    assert [row.td.get_text() for row in rows] == [family.title for family in FAMILIES.values()]
    assert all(row.select("a[href*='.html#']") for row in rows)


def test_every_exercise_with_feedback_is_set(sources):
    used = re.findall(r'\bcheck\("([^"]+)"', "".join(sources.values()))
    assert set(used) == set(EXERCISES)


@pytest.mark.parametrize("name", PAGES)
def test_no_output_is_a_hole_and_every_picture_is_described(name, built):
    for output in built[name].select(".cell_output"):
        assert not output.select('script[type*="jupyter.widget"], img')
        pictures = output.select(".lsq-picture")
        assert pictures or output.get_text().strip()
        assert all(len(picture["aria-label"]) > 40 for picture in pictures)
        if pictures and not output.find_parent("details"):
            caption = output.find_parent(class_="cell").find_next_sibling()
            assert "lsq-caption" in caption.get("class", []), pictures[0]["aria-label"]


@pytest.mark.parametrize("name", CHAPTERS)
def test_figures_and_equations_are_numbered_in_order(name, sources):
    chapter, text = int(name[:2]), sources[name]
    figures = re.findall(rf"^\*\*Figure {chapter}\.(\d+)\.", text, flags=re.M)
    equations = re.findall(rf"\\tag\{{{chapter}\.(\d+)\}}", text)
    for numbers in (figures, equations):
        assert numbers == [str(n + 1) for n in range(len(numbers))]


def test_the_list_of_identities_is_complete(built):
    notes = [note for page in built.values() for note in page.select(".lsq-checked")]
    checked = [note.find_previous_sibling().get_text().strip() for note in notes]
    listed = [equation.get_text().strip() for equation in built["identities"].select("div.math")]
    assert listed == checked
    assert "Unnamed" not in built["identities"].get_text()


@pytest.mark.parametrize("name", PAGES)
def test_every_local_link_is_relative_and_leads_somewhere(name, built, site):
    for element in built[name].select("a[href], link[href], script[src], img[src]"):
        address = urlsplit(element.get("href") or element.get("src") or "")
        if address.scheme:
            assert element.name == "a" or address.scheme == "data"
        elif address.path:
            assert not address.path.startswith("/")
            assert (site / "chapters" / unquote(address.path)).exists(), address.path


def test_every_released_anchor_still_leads_somewhere(built):
    released = json.loads((notebooks.ROOT / "tests/data/released-anchors.json").read_bytes())
    for name, anchors in released.items():
        for anchor in anchors:
            place = built[name].find(id=anchor)
            assert place, (name, anchor)
            if place.name == "link":
                page, _, there = place["href"].partition("#")
                assert built[page.removesuffix(".html") or name].article.find(id=there)


def test_equations_use_only_the_palette(sources):
    used = re.findall(r"\\textcolor\{(.*?)\}", "".join(sources.values()))
    assert set(used) == set(ROLE_COLOURS.values())


def test_the_api_page_comes_from_the_docstrings(built):
    assert "biases in row 0" in built["api"].find(id="lsq_helpers.least_squares.fit").parent.text
    assert "outliers=None" in built["api"].find(id="lsq_helpers.live.Playground").text
