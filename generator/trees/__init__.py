"""The formulas of decision trees, and their mistakes."""
