"""One turn: track, look up, generate, ground, fill."""
