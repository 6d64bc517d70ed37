"""A reader for each format. `read` gives a record's conversation, or None for another format."""
