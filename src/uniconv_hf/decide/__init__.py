"""Turns moves into acts. Only this folder changes memory or calls a callback, and it sees no English."""
