"""The Jinja2 templates, and the one environment that renders them."""

from templates.environment import escaped_for_typst, render
from templates.markdown import as_plain
from templates.notations import CONTROLS

__all__ = ["CONTROLS", "as_plain", "escaped_for_typst", "render"]
