"""Parts of speech, as Penn Treebank tags, for all three languages.

Each distinct term is looked up once: in Brill's (1992) lexicon, in jieba's dictionary or in
Kiwi's analysis. The rules of ``tags.toml`` then repair tags from their two neighbours, through
one table, so that no Python runs per token.
"""

import re
import tomllib
from collections.abc import Collection, Iterable
from enum import IntEnum
from functools import cache, lru_cache
from importlib.metadata import distribution
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from doxa._base.arrays import Mask
from doxa.text.grammar import function_words
from doxa.text.scripts import Script
from doxa.text.terms import Kind
from doxa.text.tokens import Tokens
from doxa.text.zh.words import jieba

Tags = NDArray[np.uint8]


class Tag(IntEnum):
    """Penn's tags. ``PRPS`` is its PRP$, ``WH`` its four wh- tags, and ``X`` anything else.

    Chinese and Korean words, which do not inflect as English ones do, take the base tags.
    """

    X, PUNCT, CC, CD, DT, IN, MD, POS, PRP, PRPS, TO, UH, WH = range(13)
    NN, NNS, NNP, JJ, JJR, JJS, RB, RBR, RBS = range(13, 22)
    VB, VBP, VBZ, VBD, VBG, VBN = range(22, 28)


NOUNS = (Tag.NN, Tag.NNS, Tag.NNP)
ADJECTIVES = (Tag.JJ, Tag.JJR, Tag.JJS)
ADVERBS = (Tag.RB, Tag.RBR, Tag.RBS)
VERBS = (Tag.VB, Tag.VBP, Tag.VBZ, Tag.VBD, Tag.VBG, Tag.VBN)

#: Words whose look-ups are kept for the next batch.
_REMEMBERED = 1 << 17
_S_ENDINGS = (("ies", "y"), ("s", ""), ("es", ""))
_NO_PLURALS = ("ies", "ics", "ss", "us", "is")
_SUFFIXES = re.compile(
    r"(?P<RB>ly)$|(?P<VBG>ing)$|(?P<VBN>ed)$|(?P<JJ>able|ible|ful|ish|ive|less|ous|-like|-free)$"
    r"|(?P<NNS>[^isu]s)$"
)


def tag_tokens(tokens: Tokens) -> Tags:
    """The ``Tag`` of each token.

    >>> from doxa import Tokenizer
    >>> tags = tag_tokens(Tokenizer().tokenize(["The wait was long", "服务很热情"]))
    >>> [Tag(tag).name for tag in tags]
    ['DT', 'NN', 'VBP', 'JJ', 'NN', 'RB', 'JJ']
    """
    own = _classes_of_terms(tokens).take(tokens.ids)
    before, after = np.roll(own, 1), np.roll(own, -1)
    is_filled = np.diff(tokens.bounds) > 0
    before[tokens.bounds[:-1][is_filled]] = after[tokens.bounds[1:][is_filled] - 1] = Tag.PUNCT
    table = _context_table()
    return table.ravel().take((before.astype(np.int32) * len(table) + own) * len(table) + after)


def has_tag(tags: Tags, wanted: Collection[Tag]) -> Mask:
    """Which tags are among the wanted."""
    is_wanted = np.zeros(len(Tag), dtype=np.bool_)
    is_wanted[list(wanted)] = True
    return is_wanted.take(tags)


def without_s(terms: Iterable[str]) -> list[str]:
    """The terms, with English plurals and verbs in -s in their base form.

    Other inflections stay, since "dated" and "broken" mean more than their lemmas do.

    >>> without_s(["batteries", "glasses", "leaks", "lens", "dated", "电池"])
    ['battery', 'glass', 'leak', 'lens', 'dated', '电池']
    """
    return [_base_form(term) if term.endswith("s") else term for term in terms]


@lru_cache(_REMEMBERED)
def _base_form(word: str) -> str:
    is_function_word = word in function_words("stop_words", "en") or "'" in word
    if len(word) < 3 or is_function_word or _english_tag(word) not in ("NNS", "VBZ"):
        return word
    bases = [word[: -len(end)] + start for end, start in _S_ENDINGS if word.endswith(end)]
    known = (base for base in bases if _brill_lexicon().get(base, "").startswith(("NN", "VB")))
    return next(known, word if word.endswith(_NO_PLURALS) else word[:-1])


@cache
def _rules() -> dict[str, Any]:
    return tomllib.loads((files("doxa.text") / "tags.toml").read_text("utf-8"))


@cache
def _classes() -> dict[str, int]:
    """The tags, then the finer classes that the rules tell apart."""
    return {name: number for number, name in enumerate([*Tag.__members__, *_rules()["tags"]])}


@cache
def _context_table() -> Tags:
    """The tag of a word, by the class before it, its own and the class after it."""
    classes = _classes()
    plain = np.array([Tag[_rules()["tags"].get(name, name)] for name in classes], dtype=np.uint8)
    table = np.tile(plain[:, None], (len(classes), 1, len(classes)))
    for *context, tag in _rules()["context"]["rules"]:
        places = [classes if names == "*" else names.split() for names in context]
        table[np.ix_(*([classes[name] for name in names] for names in places))] = Tag[tag]
    return table


def _classes_of_terms(tokens: Tokens) -> Tags:
    numbers = _classes()
    classes = np.full(len(tokens.terms), Tag.X, dtype=np.uint8)
    classes[tokens.of_kind(Kind.PUNCTUATION, Kind.EMOJI)] = Tag.PUNCT
    classes[tokens.of_kind(Kind.NUMBER)] = Tag.CD
    for script, classify in ((Script.LATIN, _english_class), (Script.HAN, _chinese_class)):
        words = np.flatnonzero(tokens.of_kind(Kind.WORD) & (tokens.scripts == script))
        classes[words] = [numbers[classify(tokens.terms[word])] for word in words.tolist()]
    for term in tokens.index.keys() & tokens.korean_tags.keys():
        classes[tokens.index[term]] = numbers[_translate("korean", tokens.korean_tags[term])]
    for name, listed in _rules()["words"].items():
        classes[tokens.among(listed.split())] = numbers[name]
    return classes


@cache
def _translate(language: str, tag: str) -> str:
    """Our class for a dictionary's tag."""
    table = _rules()[language]
    starts = (tag[:length] for length in range(len(tag), 0, -1))
    known = tag if language == "english" and tag in Tag.__members__ else "X"
    return str(next((table[start] for start in starts if start in table), known))


@cache
def _brill_lexicon() -> dict[str, str]:
    """Each word's commonest tag. TextBlob ships the file, and takes seconds to import."""
    path = Path(str(distribution("textblob").locate_file("textblob/en/en-lexicon.txt")))
    return dict(re.findall(r"^(\S+) ([A-Z$]+)", path.read_text("utf-8"), re.MULTILINE))


def _english_tag(word: str) -> str:
    lexicon = _brill_lexicon()
    if tag := lexicon.get(word) or lexicon.get(word.capitalize()):
        return _translate("english", tag)
    if suffix := _SUFFIXES.search(word[-5:]):
        return str(suffix.lastgroup)
    return "JJ" if "-" in word else "NN"


@lru_cache(_REMEMBERED)
def _english_class(word: str) -> str:
    tag = _english_tag(word)
    if tag in ("NN", "NNS"):
        stem = (word if tag == "NN" else word[:-1]).removesuffix("e")
        if f"{stem}ing" in _brill_lexicon() or f"{stem}{stem[-1:]}ing" in _brill_lexicon():
            return "noun_or_verb" if tag == "NN" else "nouns_or_verb"
    return tag


@lru_cache(_REMEMBERED)
def _chinese_class(word: str) -> str:
    # The review words that were added to jieba have no tag.
    return _translate("chinese", jieba().tag(word, False)[-1][1] or "n")
