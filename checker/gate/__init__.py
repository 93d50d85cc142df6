"""The policy of a model repo, its limits and its baseline. Reads results; never opens a model."""
