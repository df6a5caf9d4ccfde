"""What the marked papers say of a class as a whole."""
