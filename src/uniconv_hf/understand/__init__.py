"""Reads a message into moves. Nothing outside this folder reads the user's words."""
