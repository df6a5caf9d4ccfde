"""Staging, locking, workers and progress."""

# Allocations between sweeps of the collector. Our jobs make many objects and few cycles.
RARE_SWEEPS = 100_000
