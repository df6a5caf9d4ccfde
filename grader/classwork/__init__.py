"""Grades a class: whose work is whose, overrides, totals and statistics."""
