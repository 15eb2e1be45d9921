"""Setting a table up in the browser: from uploaded files to its table.yaml."""
