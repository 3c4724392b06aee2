"""Tests and estimates. Arrays go in and arrays come out; nothing here knows of text."""
