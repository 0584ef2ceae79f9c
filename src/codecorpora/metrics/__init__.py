"""Metrics that need neither a model nor a corpus."""
