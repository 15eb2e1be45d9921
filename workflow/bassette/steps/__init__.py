"""What each Snakemake rule runs: read the declared inputs, call the package, write the outputs."""
