"""Marks one problem: verdicts, follow-through and feedback."""
