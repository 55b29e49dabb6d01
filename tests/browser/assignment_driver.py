"""Doing an assignment in the page, as a student does."""

import base64
import functools
import io
import json
from pathlib import Path

import nbformat
from cells_driver import PATIENCE, button, shows, visit
from PIL import Image, ImageDraw
from playwright.sync_api import expect

from coursework import DEFAULT_SEED
from coursework.handout import master, notebooks
from coursework.handout.build import build

TABLET = {"viewport": {"width": 820, "height": 1180}, "has_touch": True}
PASTE = """(box, data) => {
    const bytes = Uint8Array.from(atob(data), (letter) => letter.charCodeAt(0));
    const clipboardData = new DataTransfer();
    clipboardData.items.add(new File([bytes], "image.jpg", { type: "image/jpeg" }));
    box.dispatchEvent(new ClipboardEvent("paste", { clipboardData, cancelable: true }));
}"""


@functools.cache
def made(name):
    source = master.read(name)
    return source, build(source, DEFAULT_SEED)


def handout(name, solved=False):
    return json.loads(notebooks.notebook(*made(name), solved=solved))


def cells_of(notebook, kind, question=None):
    about = [(cell, cell["metadata"].get("lsq", {})) for cell in notebook["cells"]]
    return [c for c, a in about if a.get("kind") == kind and question in (None, a.get("question"))]


def source_of(cell):
    return "".join(cell["source"])


def choose_file(page, content, name="hand-out.ipynb"):
    """``content`` is a notebook, or a file's bytes."""
    data = content if isinstance(content, bytes) else json.dumps(content).encode()
    page.locator("input[type=file]").set_input_files(
        {"name": name, "mimeType": "application/octet-stream", "buffer": data}
    )
    expect(page.locator("input[type=file]")).to_have_value("", timeout=PATIENCE)


def start(page, hosted, notebook, number=""):
    choose_file(visit(page, hosted, "assignment"), notebook)
    if number:
        page.get_by_label("Student number", exact=True).fill(number)
    return page


def box(page, question, role):
    """Where a question's "code", "derivation" or "answer" is typed."""
    return section(page, question).locator(f'[data-lsq-part="{role}"]').get_by_role("textbox")


def section(page, question):
    return page.locator(".assignment-question").nth(question)


def write(textbox, text):
    """Replace what is there, as by pasting."""
    textbox.focus()
    textbox.press("ControlOrMeta+a")
    textbox.page.keyboard.insert_text(text)


def add_scratch(page, question, code):
    button(section(page, question), "Add a scratch cell").click()
    cell = section(page, question).locator('[data-lsq-part="scratch"]').last
    expect(cell.get_by_role("textbox")).to_be_focused(timeout=PATIENCE)
    page.keyboard.insert_text(code)
    return cell


def photograph(size=(4000, 3000)):
    """A JPEG as a phone takes it: on its side, with a tag that says so."""
    picture = Image.new("RGB", size, "ivory")
    ImageDraw.Draw(picture).text((100, 100), "E(W + D) - E(W) >= 0", "navy", font_size=300)
    tags = Image.Exif()
    tags[0x0112] = 6
    file = io.BytesIO()
    picture.save(file, "JPEG", exif=tags)
    return file.getvalue()


def paste(textbox, picture):
    textbox.evaluate(PASTE, base64.b64encode(picture).decode())


def run_everything(page):
    button(page, "Run everything").click()
    shows(page.locator(".assignment-last-look"), "Every cell has run.")


def standing(page, question):
    return (
        page.locator(".assignment-standings li").filter(has=page.get_by_text(f"{question}. ")).first
    )


def download(page, path=None):
    """The notebook, which must be valid. It is also saved at ``path``."""
    with page.expect_download() as started:
        button(page, "Download").click()
    if path:
        started.value.save_as(path)
    notebook = json.loads(Path(started.value.path()).read_bytes())
    assert not list(nbformat.validator.iter_validate(notebook))
    return notebook
