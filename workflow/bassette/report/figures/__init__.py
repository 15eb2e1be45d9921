"""One module for each chapter of the catalogue, with one function for each of its figures."""
