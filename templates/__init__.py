"""The Jinja2 templates, and the one environment that renders them."""

from templates.environment import escaped_for_typst, preload, render

__all__ = ["escaped_for_typst", "preload", "render"]
