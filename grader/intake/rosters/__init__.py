"""Reads a class list."""
