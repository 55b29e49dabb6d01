"""A real Chromium that may not leave the machine, and a real JupyterLab on loopback."""

import functools
import http.server
import json
import os
import secrets
import subprocess
import sys
import threading
import time
from urllib.parse import quote, urlsplit

import nbformat
import pytest
from playwright.sync_api import expect, sync_playwright

from tools import chromium, deno

PATIENCE = 90  # seconds; a busy machine starts a kernel slowly


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        try:
            launched = chromium.launch(playwright)
        except chromium.NoBrowserError as error:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))
        yield launched
        launched.close()


def _is_outside(url):
    parts = urlsplit(url)
    return parts.scheme in ("http", "https", "ws", "wss") and parts.hostname != "127.0.0.1"


@pytest.fixture
def faults():
    """What went wrong in the test's pages. The test fails unless this ends up empty."""
    found = []
    yield found
    assert not found, "\n".join(found)


@pytest.fixture
def new_page(browser, faults):
    """Opens a watched page. Keywords go to Playwright's ``new_context``."""
    contexts = []

    def block(route):
        faults.append(f"outside request: {route.request.url}")
        route.abort()

    def note(message):
        if message.type == "error":
            faults.append(f"console error: {message.text} ({message.location['url']})")

    def open_page(**options):
        context = browser.new_context(**{"viewport": {"width": 1280, "height": 800}, **options})
        contexts.append(context)
        context.route(_is_outside, block)
        context.on("console", note)
        context.on("weberror", lambda event: faults.append(f"page error: {event.error.stack}"))
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def patient():
    """Each ``expect`` waits as long as a busy machine may need."""
    expect.set_options(timeout=2 * PATIENCE * 1000)
    yield
    expect.set_options(timeout=None)


@pytest.fixture
def show(new_page, tmp_path):
    """Saves a live figure as a page and opens it from disk. Keywords as for ``new_page``."""

    def open_figure(figure, **options):
        path = tmp_path / f"figure é {len(list(tmp_path.iterdir()))}.html"
        figure.save_html(path)
        opened = new_page(**options)
        opened.goto(path.as_uri())
        return opened

    return open_figure


@pytest.fixture
def hosted(site):
    """The site's address under /course/book/ on a plain static server."""

    class Handler(http.server.SimpleHTTPRequestHandler):
        def translate_path(self, path):
            inside = path.startswith("/course/book/")
            return super().translate_path(path[len("/course/book") :] if inside else "/outside")

        def log_message(self, *_):
            pass

    handler = functools.partial(Handler, directory=site)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/course/book/"
        server.shutdown()


@pytest.fixture
def axe():
    """The path of axe-core, for ``page.add_script_tag(path=axe)``."""
    return deno.packages() / "axe-core" / "axe.min.js"


class Lab:
    """A running JupyterLab that serves ``folder``."""

    def __init__(self, url, token, folder):
        self.url, self.token, self.folder = url, token, folder

    def open(self, page, name):
        """Open the notebook ``name`` in ``folder`` and wait for its kernel."""
        workspace = secrets.token_hex(4)
        page.goto(f"{self.url}lab/workspaces/{workspace}/tree/{quote(name)}?token={self.token}")
        page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status"
            " === 'idle'",
            timeout=PATIENCE * 1000,
        )

    def command(self, page, name, **arguments):
        """Run one of JupyterLab's commands, such as ``notebook:run-all-cells``, to its end."""
        page.evaluate(
            "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }",
            [name, arguments],
        )

    def run(self, page, *cells):
        """Make a notebook of these code cells, open it and run it. No cell may raise."""
        name = f"{secrets.token_hex(4)}.ipynb"
        notebook = nbformat.v4.new_notebook(
            cells=[nbformat.v4.new_code_cell(cell) for cell in cells],
            metadata={"kernelspec": {"name": "python3", "display_name": "Python 3"}},
        )
        nbformat.write(notebook, self.folder / name)
        self.open(page, name)
        self.command(page, "notebook:run-all-cells")
        expect(page.locator(".jp-OutputArea-output", has_text="Traceback")).to_have_count(0)

    def evaluate(self, page, expression, before=""):
        """Run the statements ``before`` in the open notebook's kernel; return a JSON value."""
        reply = page.evaluate(
            """async ([code, value]) => {
                const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
                const request = kernel.requestExecute({ code, user_expressions: { value } });
                return (await request.done).content;
            }""",
            [before, f"__import__('IPython').display.JSON([{expression}])"],
        )
        assert reply["status"] == "ok", reply
        value = reply["user_expressions"]["value"]
        assert value["status"] == "ok", value
        return value["data"]["application/json"][0]


@pytest.fixture(scope="session")
def lab(browser, tmp_path_factory):
    """JupyterLab with its own settings, so that the user's are neither read nor changed."""
    home = tmp_path_factory.mktemp("lab")
    places = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    places += ("JUPYTERLAB_SETTINGS_DIR", "JUPYTERLAB_WORKSPACES_DIR")
    for name in (*places, "notebooks"):
        (home / name).mkdir()
    for plugin, settings in {
        "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
        "notebook-extension/tracker": {"kernelShutdown": True},
    }.items():
        path = home / "JUPYTERLAB_SETTINGS_DIR" / "@jupyterlab" / f"{plugin}.jupyterlab-settings"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(settings), encoding="utf-8")

    token = secrets.token_hex(16)
    command = [
        *(sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root"),
        *("--ip=127.0.0.1", "--port=0", f"--ServerApp.root_dir={home / 'notebooks'}"),
        "--LabApp.expose_app_in_browser=True",
        "--LabApp.news_url=",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    environment = {**os.environ, **{name: str(home / name) for name in places}}
    with (home / "log.txt").open("wb") as log:
        server = subprocess.Popen(
            command, env=environment | {"JUPYTER_TOKEN": token}, stdout=log, stderr=log
        )
    try:
        yield Lab(_address(server, home), token, home / "notebooks")
    finally:
        server.terminate()
        try:
            server.wait(20)
        except subprocess.TimeoutExpired:
            server.kill()


def _address(server, home):
    deadline = time.monotonic() + PATIENCE
    while server.poll() is None and time.monotonic() < deadline:
        for file in (home / "JUPYTER_RUNTIME_DIR").glob("jpserver-*.json"):
            text = file.read_text(encoding="utf-8")
            if text.rstrip().endswith("}"):
                return json.loads(text)["url"]
        time.sleep(0.1)
    log = (home / "log.txt").read_text(encoding="utf-8", errors="replace")
    pytest.fail(f"JupyterLab did not start:\n{log}")
