"""Reads what a student typed. Reading is apart from marking: unreadable is not wrong."""
