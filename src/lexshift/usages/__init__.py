"""A word's uses and their vectors, static or contextual."""
