"""What each name of a notebook means, gathered with `ast` in one forward pass."""
