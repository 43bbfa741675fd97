"""A builder's own test conversations."""
