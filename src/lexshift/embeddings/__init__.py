"""Word vectors: the skip-gram trainer, alignment and vector files."""
