"""Read sources, make rows, select and write."""
