import io
import sys

import pandas as pd
import pytest

from doxa import InputError
from doxa.cli._options import Reading
from doxa.cli._output import check_out, print_table, printable, write_result

ESCAPES = [
    "\x1b[2J",
    "\x1b]0;title\x07",
    "\x1b]8;;https://example.com\x1b\\",
    "\x9b",
    "\r",
    "\b",
    "\u202e",
    "\x1b",
]


@pytest.mark.parametrize("escape", ESCAPES)
def test_terminal_escapes_are_not_passed_on(escape, capsys):
    assert printable(f"so {escape} loud").split() == ["so", "loud"]
    frame = pd.DataFrame({f"name{escape}": [f"[red]so[/] {escape} loud"]})
    print_table(frame, f"title{escape}")
    write_result(frame, None)
    printed = capsys.readouterr().out
    assert printed.replace("\n", "").isprintable()
    assert printed.count("[red]so[/]") == 2


def test_an_escape_cannot_hide_a_formula(capsys):
    write_result(pd.DataFrame({"text": ["\x1b[0m=1+1"]}), None)
    assert capsys.readouterr().out == "text\n'=1+1\n"


@pytest.mark.parametrize(("encoding", "shown"), [("gbk", "很好?"), ("ascii", "???")])
def test_a_legacy_console_shows_what_it_can(monkeypatch, encoding, shown):
    console = io.TextIOWrapper(io.BytesIO(), encoding)
    monkeypatch.setattr(sys, "stdout", console)
    print_table(pd.DataFrame({"text": ["很好👍"], "score": [0.12345]}))
    console.seek(0)
    assert console.read().split()[-2:] == [shown, "0.123"]


def test_the_output_is_checked_before_the_work(tmp_path):
    (source := tmp_path / "in.csv").touch()
    for out, message in [
        (source, "is an input"),
        (tmp_path, "is a folder"),
        (tmp_path / "a", "must end"),
    ]:
        with pytest.raises(InputError, match=message):
            check_out(out, source)


def test_what_was_read_is_told_on_standard_error(tmp_path, capsys):
    (source := tmp_path / "in.csv").write_text("a;b\nfirst;second\n")
    assert Reading(text="B", delimiter=";").texts(source).texts == ["second"]
    out, err = capsys.readouterr()
    assert not out
    assert "Read 1 row" in err
    assert "Took 'b' as the text" in err
