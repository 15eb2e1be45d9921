"""The page of one audit, and its view in a notebook."""
