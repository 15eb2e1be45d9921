"""Blackjack by enumeration. Values are the player's, per initial bet, in double precision."""
