"""Tables and drawings, in no particular format."""
