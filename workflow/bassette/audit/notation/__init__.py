"""Infer which notation each column is in, and read its cells so. table/notation/ defines them."""
