"""The Jinja2 templates, and the one environment that renders them."""

from templates.environment import escaped_for_typst, render
from templates.notations import CONTROLS

__all__ = ["CONTROLS", "escaped_for_typst", "render"]
