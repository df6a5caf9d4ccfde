"""A thin writer for each output."""
