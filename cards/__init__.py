"""Statistics, data set cards and the HTML report."""
