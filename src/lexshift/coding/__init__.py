"""A researcher's own senses of a word, and the uses that people have coded."""
