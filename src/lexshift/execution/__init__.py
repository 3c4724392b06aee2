"""Running jobs: the cache, threads and clusters. Nothing here knows of words."""
