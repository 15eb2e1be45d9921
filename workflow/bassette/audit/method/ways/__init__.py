"""The ways of computing that an audit tries."""
