"""What both baselines train with: hardware, data, the run folder and the loop."""
