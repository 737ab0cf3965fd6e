"""What the user asked of the models."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from doxa._base.checks import check_choice, check_integer
from doxa._base.errors import InputError
from doxa._base.files import PathLike
from doxa._base.run import count_threads
from doxa.aspects.themes.edits import read_edits
from doxa.text.grammar import LANGUAGES
from doxa.text.user_terms import WordList

LEARNING_OPTIONS = ("themes", "aspects", "terms", "n_topics", "n_clusters")


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The parameters of ``analyze`` that steer learning, checked before the long work starts."""

    language: str
    themes: PathLike | None
    aspects: Mapping[str, Iterable[str]] | WordList | None
    terms: WordList | None
    n_topics: int | None
    n_clusters: int | None
    seed: int
    n_jobs: int | None
    progress: bool

    def __post_init__(self) -> None:
        check_choice("language", self.language, ("auto", *LANGUAGES))
        count_threads(self.n_jobs)
        if self.themes is not None:
            read_edits(self.themes)
        for name in ("n_topics", "n_clusters"):
            if (count := getattr(self, name)) is not None:
                check_integer(name, count, at_most=200)

    def refuse_learning_options(self) -> None:
        """A saved analysis has these built in, so one given beside it would be ignored."""
        given = [name for name in LEARNING_OPTIONS if getattr(self, name) is not None]
        if given or self.language != "auto":
            name = given[0] if given else "language"
            raise InputError(f"a saved analysis keeps its own {name}; leave out that or the model")
