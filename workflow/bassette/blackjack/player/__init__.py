"""Who plays and how he counts and bets: what the exact analysis and the simulator are both given."""
