"""Which notation each column is in, by its marks, its numbers and its formula."""
