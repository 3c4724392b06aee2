"""Token ids -> a space of word vectors; alignment of spaces; word2vec files."""
