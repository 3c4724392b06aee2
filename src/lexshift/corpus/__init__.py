"""Files -> documents -> token ids on disk."""
