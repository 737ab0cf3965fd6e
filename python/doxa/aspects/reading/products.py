"""Which nouns name what is reviewed, as opposed to its parts, faults and aspects.

Frequency cannot tell: reviews of a pram may name its basket more often than the pram. But people
buy a pram, call it "this pram" and judge it in every way.
"""

import math

import numpy as np
import pandas as pd

from doxa.aspects.reading import builtin
from doxa.aspects.reading.labels import count_reviews
from doxa.aspects.reading.positions import NONE
from doxa.aspects.reading.reader import Reading, least_support

#: The share of reviews that name a common noun.
_COMMON = 0.03
#: Shares of a product's mentions: those that are owned or bought if it is common, and those that
#: are bought if it is not.
_OWNED, _BOUGHT = 0.04, 0.15
#: An aspect, however common, has an opinion in this share of its mentions.
_JUDGED = 0.7
#: The share of a product's remarks that imply some concept other than its commonest.
_VARIED = 0.12
_REACH = 3


def owned_nouns(reading: Reading, things: pd.DataFrame) -> set[str]:
    """The unlisted nouns that people buy or own, among these ``subjects_of_things``."""
    things = things[~things["subject"].isin(builtin.concepts())]
    words, numbers = reading.words, things["thing"].to_numpy()
    firsts, stops = reading.things.firsts[numbers], reading.things.stops[numbers]
    is_bought = words.any_among(builtin.listed("purchases"), firsts - _REACH, stops + 1)
    is_owned = is_bought | words.any_among(builtin.listed("owners"), firsts - 2, firsts)
    is_judged = np.isin(numbers, reading.targets[reading.targets != NONE], kind="table")
    uses = things["subject"].value_counts(sort=False)
    bought, owned, judged = (
        things["subject"][mask].value_counts(sort=False)
        for mask in (is_bought, is_owned, is_judged)
    )
    reviews = count_reviews(things, "subject").reindex(uses.index.astype(object), fill_value=0)
    # Among few reviews, a noun that several share is likelier to be an aspect.
    is_common = reviews.to_numpy() > _COMMON * len(reading) + 2 * math.sqrt(len(reading))
    is_product = is_common & (owned >= _OWNED * uses) & (judged < _JUDGED * uses)
    is_product |= bought >= np.maximum(_BOUGHT * uses, _least(reading))
    return set(uses.index[is_product & (uses > 0)])


def variously_judged_nouns(reading: Reading, remarks: pd.DataFrame) -> set[str]:
    """What is called pricey, stale and bland is one of the goods. What only leaks may be a lid."""
    totals = remarks["named"][remarks["quality"] != ""].value_counts(sort=False)
    remarks = remarks[~remarks["implied"].isin(["", *builtin.listed_concepts("part_concepts")])]
    ways = remarks.groupby(["named", "implied"], observed=True).size()
    by_noun = ways.groupby("named", observed=False)
    others = by_noun.sum() - by_noun.max()
    is_varied = others >= np.maximum(_VARIED * totals, _least(reading))
    return set(totals.index[is_varied]) - {"", *builtin.concepts()}


def _least(reading: Reading) -> float:
    return max(least_support(len(reading)) / 2, 3)
