"""The CSG paper's study: a grid of trackers, and its table and figures."""
