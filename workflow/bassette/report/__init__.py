"""Figures and pages. They read results and compute none."""
