"""`bassette blackjack`."""
