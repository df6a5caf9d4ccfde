"""Draws fair problems, and deals them out."""
