"""The instructor's Markdown: paragraphs, lists, bold and italics. All else stays plain text."""

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from markupsafe import Markup

from templates.notations import CONTROLS, typst_string

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.tree import SyntaxTreeNode

# Markdown would print 2*3*4 as 234, with the 3 in italics.
_TIMES = re.compile(r"(?<=[0-9A-Za-z)²])\*+(?=[0-9A-Za-z(]|\.\d)")
_TYPST_CALLS = {"paragraph": "par", "strong": "strong", "em": "emph"}


@cache
def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt

    return MarkdownIt("zero").enable(["list", "emphasis", "newline", "escape"])


def _source(text: str) -> str:
    text = CONTROLS.sub("", text)
    return _TIMES.sub(lambda stars: r"\*" * len(stars[0]), text)


@lru_cache(maxsize=256)
def as_html(text: str) -> Markup:
    return Markup(_parser().render(_source(text)))


@lru_cache(maxsize=256)
def as_typst(text: str) -> Markup:
    """One Typst expression, in which the words are string literals."""
    from markdown_it.tree import SyntaxTreeNode

    return Markup(_typst(SyntaxTreeNode(_parser().parse(_source(text)))))


def as_plain(text: str) -> str:
    """The words alone, on one line."""
    return as_html(text).striptags()


def _typst(node: SyntaxTreeNode) -> str:
    parts = list(map(_typst, node.children))
    match node.type:
        case "text":
            return f"[#{typst_string(node.content)}]"
        case "softbreak":
            return "[ ]"
        case "hardbreak":
            return "linebreak()"
        case "bullet_list":
            return f"list({', '.join(parts)})"
        case "ordered_list":
            return f"enum(start: {int(node.attrs.get('start', 1))}, {', '.join(parts)})"
    joined = f"{{{'; '.join(parts) or '[]'}}}"
    return f"{_TYPST_CALLS[node.type]}({joined})" if node.type in _TYPST_CALLS else joined
