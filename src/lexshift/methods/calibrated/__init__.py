"""`calibrated`: change beyond a word's own noise, and beyond the drift of words like it."""
