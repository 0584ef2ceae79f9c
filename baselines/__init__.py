"""Train, predict and score. Only training and prediction need torch."""
