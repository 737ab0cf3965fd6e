from .analyzer import SentimentAnalyzer as SentimentAnalyzer
from .induction.methods import induce_lexicon as induce_lexicon
from .induction.pmi import PhrasePMI as PhrasePMI
from .rank import polarity_rank as polarity_rank
from .scorer import LexiconScorer as LexiconScorer
