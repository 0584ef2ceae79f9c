"""PlotCoder: a decoder that writes a plot's sketch, and points into the context for its names."""
