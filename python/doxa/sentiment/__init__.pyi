from .analyzer import SentimentAnalyzer as SentimentAnalyzer
from .rank import polarity_rank as polarity_rank
from .scorer import LexiconScorer as LexiconScorer
