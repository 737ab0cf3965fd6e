"""Word pairs from dependency trees (Fernández-Gavilanes et al. 2016)."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

from doxa.text.parses import ROOT, Parse

_NODE_TAGS = ("NOUN", "ADJ", "VERB")
_COPULAS = ("be", "是", "이")
_CLAUSE_LEVEL = ("nsubj", "csubj", "advcl", "parataxis")
#: Longer sentences are parser accidents, such as tables, and their pairs grow quadratically.
_MOST_LINKS = 50


def linked_words(parse: Parse) -> Iterator[tuple[str, str]]:
    """Each noun, adjective and verb, paired with its ancestors and its siblings.

    Other words and copulas are removed, and their children move up.
    """
    heads, terms = _copula_on_top(parse), parse.terms
    is_node = [
        tag in _NODE_TAGS and lemma not in _COPULAS
        for tag, lemma in zip(parse.tags, parse.lemmas, strict=True)
    ]
    ancestors: dict[int, list[int]] = {ROOT: []}
    sentences: dict[int, int] = {}
    families = defaultdict(list)
    for word in parse.top_down:
        sentences[word] = sentences.get(parse.heads[word], word)
        above = ancestors[heads[word]]
        ancestors[word] = [word, *above[:_MOST_LINKS]] if is_node[word] else above
        if is_node[word]:
            families[sentences[word], above[0] if above else ROOT].append(word)
            yield from ((terms[ancestor], terms[word]) for ancestor in above)
    for siblings in families.values():
        yield from combinations([terms[word] for word in siblings[:_MOST_LINKS]], 2)


def _copula_on_top(parse: Parse) -> list[int]:
    """Heads as if a copula led its clause, as in spaCy's English, rather than the predicate."""
    heads = list(parse.heads)

    def has_child(word: int, *labels: str) -> bool:
        return any(parse.labels[child] in labels for child in parse.children[word])

    for predicate in parse.top_down:
        if not has_child(predicate, "cop"):
            continue
        for child in parse.children[predicate]:
            label = parse.labels[child]
            is_clause = parse.tags[child] == "VERB" or has_child(child, "cop", "nsubj")
            if label in _CLAUSE_LEVEL or (label == "conj" and is_clause):
                heads[child] = heads[predicate]
    return heads
