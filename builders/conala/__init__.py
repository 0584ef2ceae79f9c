"""CoNaLa pairs joined to their Stack Overflow questions."""
