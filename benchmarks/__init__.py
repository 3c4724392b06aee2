"""Benchmarks. Each takes the folder of public data that docs/benchmarks.md describes."""
