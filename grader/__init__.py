"""Reads typed answers and class files, marks them, and sums up a class."""
