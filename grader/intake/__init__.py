"""Reads rosters and answers from files as people save them."""
