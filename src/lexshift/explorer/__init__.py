"""A saved run -> a local web application for reading it closely."""
