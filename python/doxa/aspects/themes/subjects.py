"""What a corpus shows about the things it names: which are aspects, parts or faults."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from doxa.aspects.reading import builtin
from doxa.aspects.reading.labels import count_reviews, subjects_of_things
from doxa.aspects.reading.products import owned_nouns, variously_judged_nouns
from doxa.aspects.reading.reader import Reading
from doxa.aspects.themes.review_tones import ReviewTones

#: The share of a word's uses that must be remarks of one kind, for it to be a theme.
_JUDGED = 0.1
#: How many times the usual odds of a low review a subject must carry to be a complaint by itself.
_LOADED_ODDS, _LOADED_ODDS_IF_LISTED = 4, 2.5
#: The share of listed subjects that are parts of a story, in reviews of films and novels.
_STORIES = 0.25


class SubjectCounts:
    """How often each subject comes up, as a noun and in low reviews, and what follows."""

    def __init__(
        self, reading: Reading, tones: ReviewTones, remarks: pd.DataFrame, ignored: Collection[str]
    ) -> None:
        things, tokens = subjects_of_things(reading), reading.words.tokens
        self._index, self._is_low = tokens.index, tones.is_low
        self._uses = np.bincount(tokens.ids, minlength=len(tokens.terms))
        self._uses_as_noun = things["subject"].value_counts(sort=False)
        self._reviews = count_reviews(things, "subject")
        self._low_reviews = count_reviews(things[tones.is_low[things["row"]]], "subject")

        is_listed = self._reviews.index.isin(builtin.concepts())
        is_story = self._reviews.index.isin(builtin.listed_concepts("story_concepts"))
        #: Where reviews retell stories, "broken" and "dirty" say nothing of what is reviewed.
        self.are_stories = self._reviews[is_story].sum() > _STORIES * self._reviews[is_listed].sum()

        #: Words for what is reviewed as a whole.
        self.products = sorted(
            {*ignored, *owned_nouns(reading, things), *variously_judged_nouns(reading, remarks)}
        )

    def can_be_theme(self, subject: str, n_remarks: int) -> bool:
        if subject in builtin.concepts():
            is_literal = subject in builtin.listed_concepts("literal_concepts")
            return not (self.are_stories and is_literal)
        uses = self._uses[self._index[subject]]
        is_noun = 2 * self._uses_as_noun[subject] > uses
        return bool(is_noun and n_remarks >= _JUDGED * uses and subject not in self.products)

    def parts(self, remarks: pd.DataFrame, least: int) -> list[str]:
        """Unlisted nouns with enough complaints, counting those that they break, to be themes."""
        if self.are_stories:
            return []
        own = remarks[remarks["is_complaint"] & (remarks["quality"] != "")]
        own = own[
            (own["subject"] == own["named"])
            | own["subject"].isin(builtin.listed_concepts("part_concepts"))
        ]
        counts = count_reviews(own, "named")
        counts = counts[(counts >= least) & ~counts.index.isin(builtin.concepts())]
        return [noun for noun in counts.index if self.can_be_theme(noun, counts[noun])]

    def loaded(self, remarks: pd.DataFrame, least: int) -> list[str]:
        """Subjects, such as refunds, that hardly come up unless something went wrong."""
        low = self._low_reviews[self._low_reviews >= least]
        other = self._reviews[low.index] - low + 1
        usual = (self._is_low.sum() + 1) / ((~self._is_low).sum() + 1)
        # The lower end of a 95% interval of the odds.
        odds = low / other * np.exp(-1.96 * np.sqrt(1 / low + 1 / other))
        bars = np.where(low.index.isin(builtin.concepts()), _LOADED_ODDS_IF_LISTED, _LOADED_ODDS)
        judged = remarks[remarks["is_complaint"] & (remarks["quality"] != "")]
        n_judged = count_reviews(judged, "named")
        n_own = count_reviews(judged[judged["subject"] == judged["named"]], "named")

        def is_fault(subject: str) -> bool:
            if subject in builtin.concepts():
                return subject in builtin.listed_concepts("trouble_concepts")
            # A scalp is mostly said to itch, and is no fault itself.
            bar = max(least, _JUDGED * low[subject], n_judged.get(subject, 0) / 2)
            return bool(n_own.get(subject, 0) >= bar)

        return [
            subject
            for subject in low.index[odds > bars * usual]
            if self.can_be_theme(subject, low[subject]) and is_fault(subject)
        ]
