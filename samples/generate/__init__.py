"""Draws the sample art. `scripts/samples` runs it."""
