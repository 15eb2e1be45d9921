"""How the witnesses descend from the author, by the faults that they share."""
