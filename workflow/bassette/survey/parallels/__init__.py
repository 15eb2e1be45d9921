"""Tables that tabulate the same thing, and whether their faults show a common source."""
