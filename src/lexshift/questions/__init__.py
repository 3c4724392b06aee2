"""Questions about a word, answered from a run's index: collocates, axes, regression, breadth."""
