"""Cells in; plot, marks and schemas out."""
