"""The general steps of a run. Each reads its rule's inputs, calls the package, and writes the outputs."""
