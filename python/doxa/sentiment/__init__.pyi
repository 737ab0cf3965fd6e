from .rank import polarity_rank as polarity_rank
