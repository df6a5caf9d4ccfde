"""Reads a table of records to solve."""
