"""Serves the practice pages, or the marking desk, to this computer alone."""

import socket
import threading
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

import platformdirs
from flask import Flask, Response, abort, g, request
from waitress.server import create_server
from werkzeug.exceptions import Conflict, HTTPException

from generator.errors import InputError
from templates import render

HISTORY = "history.sqlite3"
_LOOPBACK, _USUAL_PORT = "127.0.0.1", 8573
_LONGEST_PAPER = 500_000  # bytes
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; style-src 'unsafe-inline'; img-src data:; "
    "form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    # So that the back button shows where the learner is, not where they were.
    "Cache-Control": "no-store",
}


def create_app(data: Path, clock: Callable[[], datetime] = lambda: datetime.now(UTC)) -> Flask:
    from splitgain.web.practice.frame import page
    from splitgain.web.practice.history import prepare
    from splitgain.web.practice.pages import pages

    prepare(data / HISTORY)
    app = _guarded(lambda error: page("error", error=error), "practice/practice.js")
    app.config.update(HISTORY=data / HISTORY, CLOCK=clock)
    app.register_blueprint(pages)
    return app


def create_desk(folder: Path) -> Flask:
    from splitgain.commands.marks.desk import Desk
    from splitgain.web.review.audit import audit
    from splitgain.web.review.pages import pages
    from splitgain.web.review.typing_in import typing_in

    desk, turn = Desk(folder), threading.Lock()
    app = _guarded(lambda error: render("review/error.html.j2", error=error), "review/desk.js")
    app.config.update(DESK=desk, MAX_CONTENT_LENGTH=_LONGEST_PAPER)
    app.register_blueprint(pages)
    app.register_blueprint(typing_in)
    app.register_blueprint(audit)

    @app.before_request
    def take_a_turn() -> None:
        if request.blueprint:
            g.turn = turn.acquire()
            desk.refresh()
            g.papers = desk.papers

    @app.teardown_request
    def end_the_turn(_: object) -> None:
        if g.pop("turn", False):
            turn.release()

    return app


def _guarded(error_page: Callable[[HTTPException], str], script: str) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config.update(TRUSTED_HOSTS=["localhost", _LOOPBACK], MAX_CONTENT_LENGTH=100_000)

    @app.before_request
    def refuse_other_sites() -> None:
        sources = [
            request.headers[name] for name in ("Origin", "Referer") if name in request.headers
        ]
        foreign = any(not f"{source}/".startswith(f"http://{request.host}/") for source in sources)
        if foreign or request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site"):
            abort(403, "This page can't be reached from another site. Type its address yourself.")

    @app.after_request
    def harden(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.errorhandler(HTTPException)
    def explain(error: HTTPException) -> tuple[str, int]:
        return error_page(error), error.code or 500

    @app.errorhandler(InputError)
    def explain_failure(error: InputError) -> tuple[str, int]:
        return explain(Conflict(str(error)))

    @app.get(f"/{Path(script).name}")
    def its_script() -> Response:
        return Response(render(script), mimetype="text/javascript")

    return app


def _listen(port: int | None) -> socket.socket:
    try:
        return socket.create_server((_LOOPBACK, _USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listen(0)
        cause = (error.strerror or "").partition(" (")[0]
        raise InputError(
            f"Port {port} can't be used: {cause}. Try another `port`, or none."
        ) from None


def serve(
    port: int | None, data: Path | None, say: Callable[[str], None], *, open_browser: bool
) -> None:
    import generator.engine.exact  # noqa: F401 - now, so that the first problem doesn't wait for sympy

    data = data or platformdirs.user_data_path("splitgain", appauthor=False)
    greeting = f"Your history is in {data}."
    _run(port, lambda: create_app(data), "Practice", greeting, say, open_browser)


def serve_desk(
    port: int | None, folder: Path, say: Callable[[str], None], *, open_browser: bool
) -> None:
    greeting = f"Each decision is saved at once in {folder / 'overrides.csv'}."
    _run(port, lambda: create_desk(folder), "The desk", greeting, say, open_browser)


def _run(
    port: int | None,
    create: Callable[[], Flask],
    name: str,
    greeting: str,
    say: Callable[[str], None],
    open_browser: bool,
) -> None:
    with _listen(port) as listener:
        server = create_server(create(), sockets=[listener])
        address = f"http://{_LOOPBACK}:{listener.getsockname()[1]}/"
        say(f"{name} is open at {address}\n{greeting} Press Ctrl-C to stop.")
        if open_browser:
            webbrowser.open(address)
        with suppress(KeyboardInterrupt):
            server.run()
