"""Text -> sentences and words: segmenting, tokenising, normalising and phrases."""
