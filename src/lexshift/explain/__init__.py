"""A word -> its neighbours, its senses and its most telling sentences."""
