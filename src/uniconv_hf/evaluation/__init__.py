"""Runs a network, or the agent around it, over a split."""
