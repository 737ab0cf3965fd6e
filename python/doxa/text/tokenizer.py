"""The public tokenizer."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from doxa._base.checks import check_choice, check_texts
from doxa._base.run import running
from doxa.text.batches import BatchTokenizer
from doxa.text.brief import brief_terms
from doxa.text.grammar import LANGUAGES
from doxa.text.terms import is_punctuation
from doxa.text.tokens import Tokens
from doxa.text.user_terms import WordList, read_words


@dataclass(init=False)
class Tokenizer:
    """Split English, Chinese or Korean text into normalized words.

    Parameters
    ----------
    language : {"auto", "en", "zh", "ko"}, default="auto"
        "auto" picks a language for each text. Chinese is segmented wherever it appears.
    terms : list of str or path, optional
        Terms to keep whole, such as ``"Pro Max"`` or ``"A/S"``.
    punctuation : bool, default=False
        Whether calling the tokenizer returns punctuation too.

    Examples
    --------
    >>> Tokenizer()("It ISN’T loud, but 屏幕很亮 👍🏽")
    ['it', "isn't", 'loud', 'but', '屏幕', '很', '亮', '👍']
    """

    language: str
    terms: list[str]
    punctuation: bool

    def __init__(
        self, language: str = "auto", *, terms: WordList | None = None, punctuation: bool = False
    ) -> None:
        check_choice("language", language, ("auto", *LANGUAGES))
        self.language = language
        self.terms = [] if terms is None else read_words(terms)
        self.punctuation = punctuation

    def __call__(self, text: str) -> list[str]:
        """The terms of one text. For many texts, ``tokenize`` is quicker."""
        terms = None if self.terms else brief_terms(text, punctuation=self.punctuation)
        return [term for term, _, _ in self.spans(text)] if terms is None else terms

    def spans(self, text: str) -> list[tuple[str, int, int]]:
        """The terms of one text, each with its start and end in the text as it was typed."""
        tokens = self.tokenize([text])
        [terms] = tokens.lists()
        spans = zip(terms, tokens.starts.tolist(), tokens.ends.tolist(), strict=True)
        return [span for span in spans if self.punctuation or not is_punctuation(span[0])]

    def tokenize(
        self,
        texts: Iterable[str] | Tokens,
        *,
        analyze_korean: bool = True,
        n_jobs: int | None = -1,
        progress: bool = False,
    ) -> Tokens:
        """All the tokens of all the texts, punctuation included. Ready tokens pass through.

        With ``analyze_korean=False``, Korean is split at spaces alone and needs no extra.
        """
        if isinstance(texts, Tokens):
            return texts
        one_pass = BatchTokenizer(self.language, self.terms, analyze_korean)
        with running("Tokenizing", n_jobs, progress) as run:
            tokens = Tokens.join(list(one_pass.batches(check_texts(texts), run)))
        return tokens.compact() if one_pass.may_hold_korean else tokens

    def batches(
        self, texts: Iterable[str], *, n_jobs: int | None = -1, progress: bool = False
    ) -> Iterator[Tokens]:
        """The same tokens a batch of texts at a time, for callers that need not hold them all."""
        one_pass = BatchTokenizer(self.language, self.terms, analyze_korean=True)
        with running("Tokenizing", n_jobs, progress) as run:
            yield from one_pass.batches(check_texts(texts), run)
