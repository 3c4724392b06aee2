"""Two periods of a corpus -> a table of scores and verdicts."""
