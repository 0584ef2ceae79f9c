"""Notebooks turned into rows of juice_plots."""
