"""The printed edition, composed once, for LaTeX and the page to set."""
