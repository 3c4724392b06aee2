"""The encoded corpus, its index, its subcorpora and the design of a study."""
