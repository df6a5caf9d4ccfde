"""The mathematics: problems, their steps and mistakes, and fair draws. No I/O."""
