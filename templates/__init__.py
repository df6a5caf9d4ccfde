"""The Jinja2 templates, and the one environment that renders them."""

from templates.environment import render
from templates.markdown import as_plain
from templates.notations import CONTROLS, typst_string

__all__ = ["CONTROLS", "as_plain", "render", "typst_string"]
