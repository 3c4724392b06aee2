"""Files in and out: archives, a reader for each format, and safe writing."""
