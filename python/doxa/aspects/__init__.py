"""What opinions are about. Two estimators work from one reading of the texts.

reading/    finds the things that texts name, their opinions, and which is about which
mentions/   ``AspectMiner``: the things that are aspects, and the polarity of each mention
themes/     ``ThemeMiner``: what is complained of or praised, grouped and named
"""

from doxa.aspects.mentions.miner import AspectMiner
from doxa.aspects.reading.reader import Reading, read
from doxa.aspects.themes.miner import ThemeMiner
from doxa.aspects.themes.theme import Theme

__all__ = ["AspectMiner", "Reading", "Theme", "ThemeMiner", "read"]
