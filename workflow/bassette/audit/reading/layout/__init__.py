"""From lines of fields to a table: its headings, labels, panels and parts."""
