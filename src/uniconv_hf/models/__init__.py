"""The networks and their processor."""
