"""A result, its folder on disk and its evaluation."""
