"""One table of plotting functions for each library."""
