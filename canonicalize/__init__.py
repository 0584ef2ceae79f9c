"""Cells in; plot, marks and schemas out. No files, no network, and nothing is run."""

from codecorpora.canonicalize.outcomes import PLOT_TYPES, Drop, Plot, PlotType
lazy from codecorpora.canonicalize.snippets import canonicalize, canonicalize_in_row

__all__ = ["PLOT_TYPES", "Drop", "Plot", "PlotType", "canonicalize", "canonicalize_in_row"]
