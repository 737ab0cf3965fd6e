from doxa._core import cluster, count, rank, sentiment, topics

__all__ = ["cluster", "count", "rank", "sentiment", "topics"]
