"""A small made-up sample of both corpora."""
