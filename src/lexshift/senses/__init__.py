"""A word's uses, grouped into senses and labelled."""
