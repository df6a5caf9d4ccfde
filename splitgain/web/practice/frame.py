"""What every practice page needs."""

from collections.abc import Callable, Container
from functools import wraps
from http import HTTPStatus
from typing import Any

from flask import abort, current_app, redirect, request
from flask.typing import ResponseReturnValue

from splitgain.web.practice.history import opened
from templates import render

NUMBER = "<int(max=999999999999):number>"


def page(name: str, **context: object) -> str:
    return render(f"practice/{name}.html.j2", path=request.path, **context)


def see(address: str) -> ResponseReturnValue:
    return redirect(address, HTTPStatus.SEE_OTHER)


def with_history(view: Callable[..., ResponseReturnValue]) -> Callable[..., ResponseReturnValue]:
    @wraps(view)
    def run(**arguments: Any) -> ResponseReturnValue:
        with opened(current_app.config["HISTORY"]) as history:
            return view(history, current_app.config["CLOCK"](), **arguments)

    return run


def one_of(name: str, known: Container[str], default: str = "") -> str:
    value = request.values.get(name, default)
    return value if value == default or value in known else abort(400, f"There is no such {name}.")


def answer_to(name: str) -> str:
    """What is typed in a box, or ticked among its options."""
    return " and ".join(request.values.getlist(name))
