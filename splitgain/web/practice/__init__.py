"""The practice server: a tutor for someone studying alone."""
