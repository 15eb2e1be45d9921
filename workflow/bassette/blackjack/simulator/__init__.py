"""Play real shoes of blackjack. The strategy is handed in, and no value is ever looked up."""
