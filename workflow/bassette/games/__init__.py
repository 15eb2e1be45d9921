"""Rules of the games and their exact analysis. Nothing here reads or writes files."""
