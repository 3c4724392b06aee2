"""Learning from a corpus how its periods differ in spelling and scanning."""
