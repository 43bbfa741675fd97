"""Runs the agent over a split."""
