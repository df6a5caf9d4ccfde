"""Staging, locking, workers and progress."""
