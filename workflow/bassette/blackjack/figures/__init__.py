"""The figures on blackjack."""
