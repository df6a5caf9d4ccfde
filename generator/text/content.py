"""Reads the TOML files of this folder: stories' settings, and ideas for flashcards."""

from functools import cache
from pathlib import Path
from typing import Any

import msgspec


class Idea(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    kinds: list[str]  # those that it belongs with
    question: str
    answer: str


@cache
def content(name: str, record: Any) -> dict[str, Any]:
    """Each table of a file, by its name."""
    data = Path(__file__).with_name(f"{name}.toml").read_bytes()
    return msgspec.toml.decode(data, type=dict[str, record])
