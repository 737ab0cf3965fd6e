"""Boolean expressions over words and phrases: parsing them, and matching them against tokens."""

import re

import numpy as np

from doxa._base.arrays import Mask
from doxa._base.errors import InputError
from doxa.text.phrases import PhraseFinder
from doxa.text.terms import Kind
from doxa.text.tokenizer import Tokenizer
from doxa.text.tokens import Tokens

_PRECEDENCE = {"(": 0, "OR": 1, "AND": 2, "NOT": 3}
_SYNTAX = {*_PRECEDENCE, ")"}
_PIECE = re.compile(r'["“][^"“”]*["”]|[()"“”]|[^\s()"“”]+')
# An input method for Chinese types these in place of ASCII brackets.
_BRACKETS = str.maketrans("（）", "()")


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


def evaluate(postfix: list[str], tokens: Tokens) -> Mask:
    """Which texts satisfy a parsed expression."""
    stack: list[Mask] = []
    for step in postfix:
        if step == "NOT":
            stack.append(~stack.pop())
        elif step == "AND":
            stack.append(stack.pop() & stack.pop())
        elif step == "OR":
            stack.append(stack.pop() | stack.pop())
        else:
            # A finder to each phrase, since within one a longer match would hide a shorter.
            rows = tokens.rows[PhraseFinder([step]).find(tokens).firsts]
            stack.append(np.bincount(rows, minlength=len(tokens)) > 0)
    return stack.pop()
