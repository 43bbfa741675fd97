"""The CSG paper's own trackers (Yang, Huang and Mao 2020), which host the same value head as UniConv."""
