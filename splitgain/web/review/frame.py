"""What all the desk's pages share."""

from http import HTTPStatus

from flask import current_app, g, redirect, request
from flask.typing import ResponseReturnValue

from splitgain.commands.marks.desk import Desk
from splitgain.web.review.evidence import changes, in_words, summary
from templates import render


def the_desk() -> Desk:
    desk: Desk = current_app.config["DESK"]
    return desk


def page(name: str, **context: object) -> str:
    desk, news = the_desk(), current_app.config.pop("NEWS", [])
    warnings, desk.warnings = desk.warnings, []
    last = desk.last_decision
    return render(
        f"review/{name}.html.j2",
        desk=desk,
        path=request.path,
        here=request.full_path,
        news=news,
        warnings=warnings,
        last=last and (last[0].decision, summary(last)),
        in_words=in_words,
        **context,
    )


def done(address: str, *news: str) -> ResponseReturnValue:
    """A POST redirects, so that a reload repeats nothing. The next page says what it changed."""
    current_app.config["NEWS"] = [*news, *changes(g.papers, the_desk().papers)]
    return redirect(address, HTTPStatus.SEE_OTHER)


def back() -> str:
    """The page of ours that a form names."""
    path, mark, query = request.form.get("back", "").partition("?")
    return path + mark + query if (path[1:].isalpha() and path[0] == "/") or path == "/" else "/"


def typed(name: str) -> str:
    return request.form.get(name, "").strip()
