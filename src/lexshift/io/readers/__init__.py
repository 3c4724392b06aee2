"""One reader for each format: an open file -> passages."""
