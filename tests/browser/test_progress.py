"""The sidebar counts what is done, and one file carries all of a reader's work."""

import json
from pathlib import Path

import pytest
from playground_driver import Driver
from playwright.sync_api import expect

DATA = Path(__file__).parents[1] / "data"
ANSWER = "lsq-answer:an-exercise"


def answer(text, solved=False, exercise="Exercise 1.1"):
    return {"page": "01-model", "exercise": exercise, "text": text, "solved": solved}


class Reader:
    """The page "Your progress" in a browser of its own."""

    def __init__(self, page, root):
        self.page, self.root = page, root
        page.goto(f"{root}chapters/progress.html")
        self.status = page.locator("#lsq-progress [role=status]")
        self.versions = page.locator(".lsq-versions:visible pre")

    def write(self, records):
        texts = {key: json.dumps(record) for key, record in records.items()}
        self.page.evaluate("texts => { Object.assign(localStorage, texts) }", texts)

    def stored(self):
        return self.page.evaluate("Object.fromEntries(Object.entries(localStorage))")

    def text(self):
        return json.loads(self.stored()[ANSWER])["text"]

    def press(self, name):
        self.page.get_by_role("button", name=name).click()

    def save(self):
        with self.page.expect_download() as waiting:
            self.press("Save my work")
        return waiting.value.path().read_bytes()

    def open(self, content, words="Opened"):
        self.status.evaluate("status => status.replaceChildren()")
        file = {"name": "work.json", "mimeType": "application/json", "buffer": content}
        self.page.get_by_label("Open a saved file").set_input_files(file)
        expect(self.status).to_contain_text(words)

    def mark(self, title):
        return self.page.locator(".bd-sidenav a", has_text=title).locator(".lsq-mark")


@pytest.fixture
def laptop(page, hosted):
    return Reader(page, hosted)


@pytest.fixture
def from_disk(new_page, site):
    return Reader(new_page(), f"{site.as_uri()}/")


def test_work_of_every_kind_travels_to_another_address(laptop, from_disk):
    for name in ("cells-storage-v1.json", "playground-storage-v1.json"):
        released = json.loads((DATA / name).read_text("utf-8"))
        laptop.write({key: json.loads(text) for key, text in released.items()})
    laptop.write(
        {
            ANSWER: answer("0.4", solved=True),
            "lsq-answer:another": answer("3", exercise="Exercise 1.2"),
            "lsq-prediction:an-exercise": {"version": 1, "text": "It turns.", "committed": True},
            "lsq-practice:trace/0a": {**answer("7", True, "The trace"), "page": "practice"},
            "lsq-cells:1:/another/book/:page/1": answer("not this book's"),
        }
    )
    laptop.page.goto(f"{laptop.root}chapters/notation.html")
    expect(laptop.mark("The model")).to_contain_text("1/6")
    laptop.page.get_by_role("link", name="Save it to a file").click()
    saved = laptop.save()
    assert b"not this book" not in saved
    expect(laptop.mark("Your progress")).to_be_empty()

    from_disk.open(saved, "4 cells and derivations, 2 entered answers, 1 prediction, 1 practice")
    expect(from_disk.mark("The model")).to_contain_text("1/6")
    expect(from_disk.mark("Practice")).to_contain_text("1 solved")
    assert json.loads(from_disk.save())["progress"] == json.loads(saved)["progress"]
    from_disk.page.goto(f"{from_disk.root}chapters/playground.html")
    figure = Driver(from_disk.page)
    figure.choose("Scene", "fruit.csv")
    assert figure.snapshot()["labels"] == [0, 1, 0, 0]


def test_the_later_version_is_shown_and_no_version_is_lost(laptop, from_disk, axe):
    laptop.write({ANSWER: answer("first")})
    first = laptop.save()
    from_disk.open(first)
    from_disk.write({ANSWER: answer("second")})
    from_disk.open(first, "nothing new")
    laptop.open(from_disk.save(), "updated 1 entered answer")
    assert laptop.text() == from_disk.text() == "second"
    expect(laptop.versions).to_have_count(0)

    laptop.write({ANSWER: answer("<b>mine</b>")})
    from_disk.write({ANSWER: answer("right", solved=True)})
    laptop.open(from_disk.save(), "two versions")
    expect(laptop.versions).to_have_text(["right", "<b>mine</b>"])
    expect(laptop.mark("Your progress")).to_contain_text("1 to compare")
    laptop.page.add_script_tag(path=axe)
    violations = laptop.page.evaluate("axe.run('article', {preload: false})")["violations"]
    assert not violations, [
        node["failureSummary"] + node["html"] for node in violations[0]["nodes"]
    ]
    laptop.press("Discard it")
    laptop.press("Undo")
    laptop.press("Use this one")
    assert laptop.text() == "<b>mine</b>"
    spares = json.loads(laptop.save())["progress"]["spares"]
    assert sorted(spare["record"]["text"] for spare in spares) == ["first", "right"]


def test_a_file_that_is_damaged_or_does_not_fit_changes_nothing(laptop):
    sample = (DATA / "progress-v1.json").read_bytes()
    laptop.write({ANSWER: answer("mine")})
    before = laptop.stored()
    for content, words in (
        (sample[:-40], "cut or altered"),
        (sample.replace(b"0.4", b"0.5"), "cut or altered"),
        (sample.replace(b'"version":1,"saved"', b'"version":2,"saved"'), "newer edition"),
        (b'{"cells": []}', "is not a file"),
        (b"", "is not a file"),
    ):
        laptop.open(content, words)
        assert laptop.stored() == before

    laptop.page.evaluate(
        """localStorage.room = "x".repeat(600);
        for (let size = 2 ** 23; size > 1; size /= 2) {
            try { localStorage[size] = "x".repeat(size) } catch {}
        }
        delete localStorage.room"""
    )
    keys = "Object.keys(localStorage).sort()"
    before = laptop.page.evaluate(keys)
    laptop.open(sample, "storage is full")
    assert laptop.page.evaluate(keys) == before
    laptop.page.evaluate("localStorage.clear()")

    # As an editor would save it again.
    laptop.open(json.dumps(json.loads(sample), indent=2).encode("utf-8-sig"), "1 Playground scene")
    assert laptop.text() == "0.4"
    tables = json.loads(sample)["progress"]["tables"]
    assert json.loads(laptop.save())["progress"]["tables"] == tables != {}
    laptop.page.goto(f"{laptop.root}chapters/playground.html")
    figure = Driver(laptop.page)
    figure.choose("Scene", "fruit.csv")
    figure.choose("Up", "m")
    assert figure.snapshot()["points"][1:] == [[2, 1.5], [4, 5], [5, 3]]
