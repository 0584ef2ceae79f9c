"""Read predictions and score them against a corpus. Nothing here needs torch."""
