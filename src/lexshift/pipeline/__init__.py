"""The steps from a call of the API to a run."""
