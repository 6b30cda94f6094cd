"""Online rating look-ups: a starting level from a player's account at Lichess, chess.com or OGS."""
