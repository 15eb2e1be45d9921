"""The edition and its apparatus, in each format. In all of them a user's text stays text."""
