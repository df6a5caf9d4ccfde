"""What each command does, which is also the API."""
