"""The specs of all kinds of job, and how each is checked and given its defaults. Internal."""
