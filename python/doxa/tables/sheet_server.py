"""A script that reads a workbook's cells for :mod:`doxa.tables.workbook`, in a process of its own.

A few damaged or repeated cells can make calamine ask for any amount of memory, and Rust aborts
when that fails. Here it ends only this process. The script imports nothing of doxa, to start fast.

Requests and answers are pickles on standard input and output. The first request is the file and a
memory limit, and its answer lists the worksheets. Each later one is a title, and its answer is that
sheet's height and its next rows.
"""

import io
import pickle
import sys
from contextlib import suppress
from functools import cache
from itertools import islice
from typing import Any

from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

BATCH_CELLS = 20_000


def _limit_memory(size: int) -> None:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError):  # A lower limit is already in force.
            resource.setrlimit(resource.RLIMIT_DATA, (size, size))


def _answer(value: object) -> None:
    pickle.dump(value, sys.stdout.buffer)
    sys.stdout.buffer.flush()


def _serve() -> None:
    data, memory = pickle.load(sys.stdin.buffer)
    _limit_memory(memory)
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = [about for about in book.sheets_metadata if about.typ == SheetTypeEnum.WorkSheet]
    _answer({about.name: about.visible == SheetVisibleEnum.Visible for about in sheets})

    @cache
    def open_sheet(title: str) -> tuple[Any, Any]:
        sheet = book.get_sheet_by_name(title, load_merged_cells=False)
        return sheet, sheet.iter_rows() if sheet.height else iter(())

    while True:
        sheet, rows = open_sheet(pickle.load(sys.stdin.buffer))
        _answer((sheet.height, list(islice(rows, 1 + BATCH_CELLS // max(sheet.width, 1)))))


if __name__ == "__main__":
    try:
        _serve()
    except PasswordError:
        _answer("is protected by a password; save a copy without one")
    except BaseException as error:  # A panic in Rust is no Exception.
        _answer(f"cannot be read as a workbook: {str(error)[:200] or type(error).__name__}")
