"""What counts as a token in any language, apart from Chinese words and Korean morphemes."""

import re
from functools import lru_cache
from html.entities import name2codepoint

from doxa.text.scripts import Script, character_class

_HANGUL = character_class(Script.HANGUL)
_KANA = character_class(Script.KANA)
# Korean letters on their own, as in ㅋㅋ and ㅠㅠ.
JAMO = "\u3131-\u318e"

_LETTER = rf"[^\W_{_HANGUL}{_KANA}{JAMO}]"
_ACCENT = r"[\u0300-\u036f\u00ad]|&[A-Za-z](?:acute|cedil|circ|grave|tilde|uml);"
_LETTERS = rf"{_LETTER}++(?:(?:{_ACCENT}){_LETTER}*+)*+"
_APOSTROPHE = r"(?:['’‘`´＇]|&(?:\#0?39|\#x27|\#146|\#8217|\#x2019|apos|rsquo);)"
_POSSESSIVE = rf"{_APOSTROPHE}[sS](?!{_LETTER})"
_ENTITY = rf"&(?:\#\d{{1,7}}|\#[xX][\dA-Fa-f]{{1,6}}|apos|{'|'.join(name2codepoint)});"
_PICTURE = r"[\u231a-\u23ff\u25a0-\u27bf\u2b05-\u2b55\U0001f000-\U0001faff]"
_PICTURE_STYLE = r"[\ufe0e\ufe0f\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]*+"

LINK = r"""
    (?:https?://|www\.)[!-~]*[A-Za-z0-9/]
  | [A-Za-z0-9._+-]{1,64}+@[A-Za-z0-9-]++(?:\.[A-Za-z0-9-]++)++
  | @[A-Za-z0-9_]++
"""
EMOJI = rf"""
    [\U0001f1e6-\U0001f1ff]{{2}}                                   # a flag
  | {_PICTURE}{_PICTURE_STYLE}(?:\u200d{_PICTURE}{_PICTURE_STYLE})*+
  | (?:>?[:;=]['-]?(?:\)++|\(++|[][/|*DdPpOo])|</?3++|[Tt][_.][Tt]|[Oo][_.][Oo])(?![A-Za-z0-9/])
  | \^[_.-]*+\^++ | -_++- | >[_.]<
  | [{JAMO}]++
"""
NUMBER = r"\d++(?:[.,:/]\d++)++"

# Runs on chunks that each end in a space, and from which Han has been taken out.
TOKEN = re.compile(
    rf"""(?=[^ ])(
        [A-Za-z]++(?=[ ,!?)"]|\.[ ])                                # most words end here, quickly
      | [,"()，、：；“”（）] | [.。!！?？](?=[ ])                   # and so does most punctuation
      | {LINK} | {EMOJI} | {NUMBER}
      | (?:[A-Za-z]\.){{2,8}}(?!{_LETTER})                          # U.S., e.g.
      | {_LETTERS}(?:(?:-|(?!{_POSSESSIVE}){_APOSTROPHE}){_LETTERS})*+
      | (?<={_LETTER}){_POSSESSIVE}
      | [{_HANGUL}]++ | [{_KANA}]++
      | {_ENTITY}
      | [!！]++ | [?？]++ | [.。．…]++ | -++ | [~～]++
      | [\S\n\x85\u2028\u2029]
    )""",
    re.VERBOSE,
)

# What may come before an ASCII word, within it and after it, such that `TOKEN` takes the word
# whole and each other mark alone. The scanner splits such chunks, which are most, by itself.
PLAIN_CHUNKS = (
    """("'[*#$""",
    "-",
    """, . " ! ) ? : ; ' ] * % ", ". ), ). ,\" ." !" ?" .) !) ?) ', '. ") ?!""",
)

_BREAKS = "blockquote|br|div|h[1-6]|hr|li|ol|p|table|td|tr|ul"
_STYLES = "a|b|em|font|i|img|small|span|strong|sub|sup|u"
_ATTRIBUTES = r"""(?:\s+[\w-]{1,40}=(?:"[^"<>]*+"|'[^'<>]*+'|[^\s<>]++))*+"""
_TAG = re.compile(rf"</?(?i:({_BREAKS})|{_STYLES}){_ATTRIBUTES}\s*/?>")
_BRACKETED = re.compile("(<[^<>]*+>(?:<[^<>]*+>)*+)")
_TERMINAL_CODE = re.compile(r"\x1b\[[0-?]*+[ -/]*+[@-~]")


def blank_markup(text: str) -> str:
    """Overwrite HTML tags and colour codes with white space, so that offsets stay as they were.

    >>> blank_markup("<b>ok</b><br />1 < 2")
    '   ok    \\n     1 < 2'
    """
    if "\x1b" in text:
        text = _TERMINAL_CODE.sub(lambda code: " " * len(code[0]), text)
    if "<" not in text:
        return text
    parts = _BRACKETED.split(text)
    parts[1::2] = map(_blank_tags, parts[1::2])
    return "".join(parts)


@lru_cache(maxsize=64)
def _blank_tags(bracketed: str) -> str:
    """Cached, since a corpus repeats a few tags."""
    return _TAG.sub(lambda tag: ("\n" if tag[1] else "").ljust(len(tag[0])), bracketed)
