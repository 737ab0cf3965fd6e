"""What opinions are about: aspects with their mentions, and themes of complaint and praise."""

from doxa.aspects.miner import AspectMiner
from doxa.aspects.reading import Reading, read
from doxa.aspects.theme import Theme
from doxa.aspects.themes import ThemeMiner

__all__ = ["AspectMiner", "Reading", "Theme", "ThemeMiner", "read"]
