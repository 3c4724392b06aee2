"""From documents and their metadata to the periods of a study."""
