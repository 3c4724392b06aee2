"""A result -> something to look at."""
