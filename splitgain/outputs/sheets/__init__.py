"""What is handed out, and what takes answers in."""
