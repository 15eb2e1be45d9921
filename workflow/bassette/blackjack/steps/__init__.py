"""What the rules for blackjack run."""
