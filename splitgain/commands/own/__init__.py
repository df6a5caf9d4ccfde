"""Problems that a user brings: their own counts, tables, stories and questions."""
