"""Serve the marking page to this machine alone. Every address starts with a secret token."""

import contextlib
import logging
import math
import secrets
import socket
import webbrowser
from importlib.metadata import distribution
from pathlib import Path, PurePosixPath
from threading import Lock
from typing import Any

from flask import Blueprint, Flask, Response, abort, request, send_file, send_from_directory
from werkzeug.exceptions import HTTPException
from werkzeug.serving import make_server

from coursework import CourseworkError
from coursework.intake.submissions import digest
from coursework.sheet import printable
from coursework.store import Store

from . import outputs, views
from .desk import Desk
from .marks import ADJUSTMENT, CHECK, COMMENT, RUBRIC, SCORE, Change
from .totals import Standing
from .views import View

# The same from one start to the next, so that a browser can send what it had not yet saved.
_USUAL_PORT = 8765
_WEB = Path(__file__).resolve().parents[2] / "web"
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; connect-src 'self'; "
    "img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
# What a browser may show of a student's file. Anything else it only saves.
_SHOWN = {".pdf": "application/pdf", ".png": "image/png", ".jpg": "image/jpeg"}
_SHOWN |= {".jpeg": "image/jpeg"} | dict.fromkeys((".py", ".tex"), "text/plain")
_OURS = {".js": "text/javascript", ".css": "text/css", ".html": "text/html"}


def serve(store: Store, port: int | None, share: tuple[int, int], open_browser: bool) -> None:
    """Until Ctrl+C."""
    token = secrets.token_urlsafe(24)
    app = application(Desk(store, share), token)
    try:
        listener = socket.create_server(("127.0.0.1", _USUAL_PORT if port is None else port))
    except (OSError, OverflowError) as error:
        if port is not None:
            raise CourseworkError(f"Port {port} cannot be used: {error}") from None
        listener = socket.create_server(("127.0.0.1", 0))
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    with listener, contextlib.suppress(KeyboardInterrupt):
        port = listener.getsockname()[1]
        server = make_server("127.0.0.1", port, app, threaded=True, fd=listener.fileno())
        address = f"http://127.0.0.1:{port}/{token}/"
        print(
            f"Mark at {address}\nEach mark is saved at once. To finish, press Ctrl+C.", flush=True
        )
        if open_browser:
            webbrowser.open(address)
        server.serve_forever()


def application(desk: Desk, token: str) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config["TRUSTED_HOSTS"] = ["127.0.0.1", "localhost"]
    lock = Lock()
    app.register_blueprint(_files(desk, lock), url_prefix=f"/{token}")
    app.register_blueprint(_calls(desk, lock), url_prefix=f"/{token}/api")

    @app.after_request
    def guard(response: Response) -> Response:
        response.headers["Content-Security-Policy"] = _POLICY
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["Referrer-Policy"] = "no-referrer"
        return response

    @app.errorhandler(CourseworkError)
    @app.errorhandler(OSError)
    def explain(error: Exception) -> tuple[str, int, dict[str, str]]:
        return str(error), 409, {"Content-Type": "text/plain; charset=utf-8"}

    @app.errorhandler(HTTPException)
    def refuse(error: HTTPException) -> tuple[str, int, dict[str, str]]:
        said = error.description or ""
        if error.code == 404:
            said = "Open the address that mark printed when it last started."
        return said, error.code or 500, {"Content-Type": "text/plain; charset=utf-8"}

    return app


def _files(desk: Desk, lock: Lock) -> Blueprint:
    files = Blueprint("files", __name__)
    package = distribution("sphinx-mathjax-offline")
    mathjax = Path(str(package.locate_file("sphinx-mathjax-offline/static/mathjax")))

    @files.get("/")
    def page() -> Response:
        return send_file(_WEB / "marking" / "index.html", "text/html")

    @files.get("/<any(marking, kit, mathjax):folder>/<path:name>")
    def ours(folder: str, name: str) -> Response:
        home = mathjax if folder == "mathjax" else _WEB / folder
        return send_from_directory(home, name, mimetype=_OURS.get(PurePosixPath(name).suffix))

    @files.get("/file/<name>")
    def theirs(name: str) -> Response:
        with lock:
            sent = _standing(desk, request.args["student"]).student.sent
        file = next((file for file in sent if file.digest == name), None) or abort(404)
        called = PurePosixPath(printable(file.path))
        if file.is_notebook:
            called = called.with_suffix(".ipynb")
        kind = _SHOWN.get(called.suffix.lower())
        return send_file(
            desk.store.copy_of(file),
            kind or "application/octet-stream",
            as_attachment=kind is None,
            download_name=called.name,
        )

    return files


def _calls(desk: Desk, lock: Lock) -> Blueprint:
    calls = Blueprint("calls", __name__)

    @calls.post("/outputs")
    def write_outputs() -> View:
        # It takes seconds in a large class, and other markers need not wait for it.
        return {"summary": outputs.write_all(Store(desk.store.path))}

    @calls.post("/<any(overview, next, answer, notebook, student, students, save):name>")
    def call(name: str) -> View:
        with lock:
            desk.refresh()
            try:
                return _CALLS[name](desk, request.get_json()) | {"overview": desk.overview()}
            except (KeyError, TypeError) as error:
                abort(400, f"The page sent something that makes no sense: {error!r}")

    return calls


def _overview(desk: Desk, asked: View) -> View:
    other = desk.sit(asked["page"], asked["who"], asked["student"], asked["question"])
    return {"folder": digest(str(desk.store.path))[:12], "other": other}


def _next(desk: Desk, asked: View) -> View:
    return desk.hand_out(asked["page"], asked["who"], asked["question"], asked["student"])


def _answer(desk: Desk, asked: View) -> View:
    standing, name = _standing(desk, asked["student"]), asked["question"]
    question = {question.name: question for question in desk.outline.questions}[name]
    return views.answer(desk.store, standing, question) | {
        "row": desk.rows([standing])[0],
        "files": views.files(standing),
        "suspicions": desk.suspicions(standing),
        "entry": views.entry(standing, name),
        "comments": desk.comments(name),
        "neighbours": desk.neighbours(asked["student"], name),
        "other": desk.sit(asked["page"], asked["who"], asked["student"], name),
    }


def _notebook(desk: Desk, asked: View) -> View:
    return views.notebook(desk.store, _standing(desk, asked["student"]))


def _student(desk: Desk, asked: View) -> View:
    standing = _standing(desk, asked["student"])
    names = [*(question.name for question in desk.outline.questions), ADJUSTMENT]
    return {
        "row": desk.rows([standing])[0],
        "files": views.files(standing),
        "entries": [views.entry(standing, name) for name in names],
        "comments": desk.comments(ADJUSTMENT),
        "errors": [*standing.student.result.notes, *standing.student.result.errors],
    }


def _students(desk: Desk, _: View) -> View:
    return {"rows": desk.rows(list(desk.class_.values()))}


def _save(desk: Desk, asked: View) -> View:
    changes = [_change(sent) for sent in asked["changes"]]
    desk.marks.record(changes)
    touched = dict.fromkeys((c.student, c.question) for c in changes if c.student in desk.class_)
    return {
        "entries": [views.entry(desk.class_[id], question) for id, question in touched],
        "rows": desk.rows([desk.class_[id] for id in dict(touched.keys())]),
    }


_CALLS = {
    "overview": _overview,
    "next": _next,
    "answer": _answer,
    "notebook": _notebook,
    "student": _student,
    "students": _students,
    "save": _save,
}


def _standing(desk: Desk, student: str) -> Standing:
    if student not in desk.class_:
        raise CourseworkError(f"There is no student with the id {student!r}.")
    return desk.class_[student]


def _change(sent: View) -> Change:
    """The store is never tidied, so nothing misshapen may enter it."""
    words = [sent[key] for key in ("student", "question", "field", "who", "uid")]
    student, question, name, who, uid = words
    value = sent["value"]
    if student == RUBRIC:
        is_sound = value is None or _has(value, text=str, points=float)
    elif name == SCORE:
        is_sound = value is None or _has(value, ticks=list, extra=float, answer=str)
    else:
        is_sound = name in (COMMENT, CHECK) and isinstance(value, str)
    if not is_sound or not who or not all(isinstance(w, str) for w in [*words, *sent["replaces"]]):
        raise TypeError(f"the change to {name}")
    return Change(student, question, name, value, printable(who), list(sent["replaces"]), uid)


def _has(value: Any, **kinds: type) -> bool:
    def fits(part: object, kind: type) -> bool:
        if kind is float:
            return isinstance(part, int | float) and math.isfinite(part)
        if kind is list:
            return isinstance(part, list) and all(isinstance(word, str) for word in part)
        return isinstance(part, kind)

    is_complete = isinstance(value, dict) and value.keys() == kinds.keys()
    return is_complete and all(fits(value[key], kind) for key, kind in kinds.items())
