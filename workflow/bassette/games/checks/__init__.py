"""Checks of what texts say of Bassette and Pharaon."""
