"""A folder that the pipeline runs in: its settings, its lock, and the record of its results."""
