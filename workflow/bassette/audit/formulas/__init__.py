"""Models that users supply: a formula as text, or a Python function."""
