"""Checks of what texts say of blackjack and other casino games."""
