"""Stories, ideas and small pieces of English."""
