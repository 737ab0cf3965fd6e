"""From tokens to matrices, and statistics of words."""
