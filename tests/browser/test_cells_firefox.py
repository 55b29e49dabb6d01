"""One exercise in the machine's own Firefox. Playwright drives only its own, so this speaks
WebDriver BiDi."""

import json
import os
import shutil
import subprocess
from contextlib import closing
from urllib.parse import urlsplit

import pytest
import websocket
from cells_driver import MARGINS, PATIENCE

SHIFT, ENTER = "\ue008", "\ue007"
CELL = """[...document.querySelectorAll("[data-lsq-cell]")].find((cell) =>
    cell.textContent.includes('check("margins"'))"""


class Firefox:
    def __init__(self, socket):
        self.socket = socket
        self.send("session.new", capabilities={})
        self.tab = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method, **params):
        self.socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        reply = json.loads(self.socket.recv())
        assert reply["type"] == "success", reply
        return reply["result"]

    def visit(self, url):
        self.send("browsingContext.navigate", context=self.tab, url=url, wait="complete")

    def wait_for(self, expression):
        """Its first true value. ``cell`` is the exercise."""
        script = f"""(async (cell) => {{
            while (!({expression})) await new Promise((done) => setTimeout(done, 200));
            return {expression};
        }})({CELL})"""
        target = {"context": self.tab}
        reply = self.send("script.evaluate", expression=script, target=target, awaitPromise=True)
        return reply["result"].get("value")

    def press(self, *keys):
        """Each item is a key, or several held together."""
        moves = ("keyDown", "keyUp")
        actions = [{"type": m, "value": k} for held in keys for m in moves for k in held]
        keyboard = {"type": "key", "id": "keyboard", "actions": actions}
        self.send("input.performActions", context=self.tab, actions=[keyboard])


@pytest.fixture
def firefox(hosted, tmp_path):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("This needs Firefox.")
    # Whatever is not for this machine goes to the test's own server, which refuses it.
    settings = {"type": 1}
    for scheme in ("http", "ssl"):
        settings |= {scheme: "127.0.0.1", f"{scheme}_port": urlsplit(hosted).port}
    lines = [f'user_pref("network.proxy.{k}", {json.dumps(v)});' for k, v in settings.items()]
    (tmp_path / "user.js").write_text("\n".join(lines), encoding="utf-8")
    command = [program, "--headless", "--no-remote", "--remote-debugging-port=0", "--profile"]
    with subprocess.Popen([*command, tmp_path], stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(line.split()[-1] for line in process.stderr if "ws://" in line)
            options = {"timeout": PATIENCE / 1000, "suppress_origin": True}
            with closing(websocket.create_connection(f"{address}/session", **options)) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()


def test_an_answer_is_typed_marked_and_kept(hosted, firefox):
    firefox.visit(f"{hosted}chapters/06-outliers.html")
    firefox.wait_for("document.querySelector('mjx-container')")
    edit = "[...cell.querySelectorAll('button')].find((button) => button.textContent === 'Edit')"
    firefox.wait_for(f"{edit}.focus() ?? document.activeElement === {edit}")
    firefox.press(ENTER)
    firefox.wait_for("document.activeElement.matches('.cm-content')")
    firefox.press(*MARGINS, SHIFT + ENTER)
    verdict = firefox.wait_for("cell.querySelector('.lsq-result')?.textContent")
    assert verdict.startswith("✓ Right on all")

    firefox.wait_for("cell.textContent.includes('Exercise done')")
    firefox.visit(f"{hosted}chapters/06-outliers.html")
    assert MARGINS in firefox.wait_for("cell.querySelector('.cm-content')?.textContent")
