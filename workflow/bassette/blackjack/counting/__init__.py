"""Counting cards: systems, index numbers, bets, and what they are worth."""
