"""Boolean expressions over words and phrases: parsing them, and matching them against tokens."""

import re
from collections.abc import Iterable, Mapping

import numpy as np

from doxa._base.arrays import Mask
from doxa._base.errors import InputError
from doxa.text.phrases import PhraseFinder
from doxa.text.scripts import Script, character_class
from doxa.text.terms import Kind
from doxa.text.tokenizer import Tokenizer
from doxa.text.tokens import Tokens

_PRECEDENCE = {"(": 0, "OR": 1, "AND": 2, "NOT": 3}
_SYNTAX = {*_PRECEDENCE, ")"}
_PIECE = re.compile(r'["“][^"“”]*["”]|[()"“”]|[^\s()"“”]+')
# An input method for Chinese types these in place of ASCII brackets.
_BRACKETS = str.maketrans("（）", "()")
_HAN = character_class(Script.HAN)
# What two phrases must share to overlap: a word, or in Chinese a character.
_UNIT = re.compile(f"[{_HAN}]|[^ {_HAN}]+")


def parse(expression: str, tokenizer: Tokenizer) -> list[str]:
    """The expression in postfix order. Its phrases are in lower case, and its operators are not.

    >>> parse('Refund OR "money back" AND NOT thanks', Tokenizer())
    ['refund', 'money back', 'thanks', 'NOT', 'AND', 'OR']
    """

    def refuse(problem: str) -> InputError:
        return InputError(f"the rule {expression!r} {problem}")

    postfix: list[str] = []
    waiting: list[str] = []
    needs_operand = True
    for piece in _pieces(expression):
        if needs_operand == (piece in ("AND", "OR", ")")):
            wanted = "a word" if needs_operand else "AND or OR"
            raise refuse(f"needs {wanted} before {piece.strip()}")
        if piece in ("(", "NOT"):
            waiting.append(piece)
        elif piece in _SYNTAX:
            while waiting and _PRECEDENCE[waiting[-1]] >= _PRECEDENCE.get(piece, 1):
                postfix.append(waiting.pop())
            if piece != ")":
                waiting.append(piece)
            elif not waiting:
                raise refuse("closes a bracket that it never opened")
            else:
                waiting.pop()
        elif phrase := _spell(piece, tokenizer):
            postfix.append(phrase)
        else:
            raise refuse("has a phrase with no words in it")
        needs_operand = piece in _PRECEDENCE
    if needs_operand or "(" in waiting:
        raise refuse("ends without its last word or closing bracket")
    return postfix + waiting[::-1]


def _pieces(expression: str) -> list[str]:
    """Operators, brackets and phrases. A phrase begins with a space, so it is never an operator."""
    pieces: list[str] = []
    is_open = False
    for piece in _PIECE.findall(expression.translate(_BRACKETS)):
        if piece in '"“”':
            raise InputError(f"the rule {expression!r} has a quotation mark without its pair")
        is_bare = piece not in _SYNTAX and piece[0] not in '"“'
        if is_bare and is_open:
            pieces[-1] += f" {piece}"
        else:
            pieces.append(piece if piece in _SYNTAX else " " + piece.strip('"“”'))
        is_open = is_bare
    return pieces


def _spell(phrase: str, tokenizer: Tokenizer) -> str:
    tokens = tokenizer.tokenize([phrase], n_jobs=1)
    # Korean is matched without its particles and endings.
    is_skipped = tokens.of_kind(Kind.AFFIX) & ~tokens.among(["'s"])
    [terms] = tokens.keep(~is_skipped[tokens.ids]).lists()
    return " ".join(terms)


def find_phrases(expressions: Iterable[list[str]], tokens: Tokens) -> dict[str, Mask]:
    """Which texts hold each phrase of some parsed expressions."""
    phrases = dict.fromkeys(step for steps in expressions for step in steps if step not in _SYNTAX)
    holders: dict[str, Mask] = {}
    for group in _without_overlaps(phrases):
        matches = PhraseFinder(group).find(tokens)
        is_held = np.zeros((len(group), len(tokens)), dtype=np.bool_)
        is_held[matches.phrases, tokens.bounds.searchsorted(matches.firsts, "right") - 1] = True
        holders.update(zip(group, is_held, strict=True))
    return holders


def _without_overlaps(phrases: Iterable[str]) -> list[list[str]]:
    """Groups that one pass can find, as no match in a group could hide another."""
    groups: list[tuple[list[str], set[str]]] = []
    for phrase in phrases:
        units = _UNIT.findall(phrase)
        group = next((group for group in groups if group[1].isdisjoint(units)), None)
        if group is None:
            groups.append(group := ([], set()))
        group[0].append(phrase)
        group[1].update(units)
    return [members for members, _ in groups]


def evaluate(postfix: list[str], holders: Mapping[str, Mask]) -> Mask:
    """Which texts satisfy a parsed expression, given those that hold each of its phrases."""
    stack: list[Mask] = []
    for step in postfix:
        if step == "NOT":
            stack.append(~stack.pop())
        elif step == "AND":
            stack.append(stack.pop() & stack.pop())
        elif step == "OR":
            stack.append(stack.pop() | stack.pop())
        else:
            stack.append(holders[step])
    return stack.pop()
