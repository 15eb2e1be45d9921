"""Several witnesses together: their collation and descent, the decisions, and the exports."""
