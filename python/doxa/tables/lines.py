"""A text file's lines: one by one for Python, or in blocks of UTF-8 for pyarrow."""

import codecs
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import BinaryIO, Self

import pyarrow as pa

from doxa._base.decoding import Encoding
from doxa.tables.cells import TEXT
from doxa.tables.pieces import Piece

#: Large enough to hide the cost of a call to pyarrow, and small enough to stay in the cache.
BLOCK_BYTES = 2**21
SMALL_BLOCK_BYTES = 2**15
# The rows that Python reads where pyarrow stops. While it keeps stopping, this doubles.
FIRST_TURN_ROWS = 16


class Lines:
    """Lines with their ends, which can be put back. ``read`` gives more of them, as UTF-8."""

    def __init__(self, read: Callable[[int], bytes] = lambda size: b"", errors: str = "strict"):
        self._read, self._errors = read, errors
        self._decoded: deque[str] = deque()
        self._ahead = bytearray()  # What follows the decoded lines.

    @classmethod
    def open(cls, stream: BinaryIO, encoding: Encoding) -> Self:
        """The lines of a stream, without its byte order mark."""
        if codecs.lookup(encoding.name).name in ("utf-8", "utf-8-sig"):
            lines = cls(stream.read, encoding.errors)
        else:
            read_text = encoding.reader(stream)
            lines = cls(lambda size: read_text(size).encode())
        if first := next(iter(lines), "").lstrip("\ufeff"):
            lines.put_back([first])
        return lines

    def __iter__(self) -> Iterator[str]:
        decoded = self._decoded
        while True:
            while decoded:
                yield decoded.popleft()
            # Unlike a string, bytes split only at LF and CR.
            decoded.extend(map(bytes.decode, self.take_block(SMALL_BLOCK_BYTES).splitlines(True)))
            if not decoded:
                return

    def peek(self, count: int) -> list[str]:
        """The next lines, which stay to be read."""
        lines = list(islice(self, count))
        self.put_back(lines)
        return lines

    def skip(self, count: int) -> None:
        """Drop the next lines."""
        deque(islice(self, count), maxlen=0)

    def put_back(self, lines: Sequence[str]) -> None:
        """Have these lines read again."""
        self._decoded.extendleft(reversed(lines))

    def take_block(self, size: int) -> bytes:
        """Whole lines of valid UTF-8, up to ``size`` bytes unless the first is longer."""
        ahead = self._ahead
        ahead[:0] = "".join(self._decoded).encode()
        self._decoded.clear()
        while True:
            while len(ahead) <= size and (more := self._read(size + 1 - len(ahead))):
                ahead += more
            end = len(ahead) if len(ahead) <= size else line_start(ahead, size)
            if end or not ahead:
                break
            size *= 2
        block = bytes(memoryview(ahead)[:end])
        del ahead[:end]
        try:
            as_cell(block).validate(full=True)  # Many times faster than decoding.
        except pa.ArrowInvalid:
            return block.decode(errors=self._errors).encode()
        return block

    def blocks(self) -> Iterator[bytes]:
        """Take all the rest."""
        return iter(lambda: self.take_block(BLOCK_BYTES), b"")

    def put_back_block(self, block: bytes) -> None:
        """Have the end of the block that was just taken read again."""
        self._ahead[:0] = block


def take_turns(
    lines: Lines,
    parse_block: Callable[[bytes], tuple[Piece, int] | None],
    read_rows: Callable[[int], Piece],
    most_rows: int,
) -> Iterator[Piece]:
    """Read with pyarrow as far as it gets, then some rows with Python, and so on.

    ``parse_block`` gives the rows at the start of a block and their size, if it can read any.
    ``read_rows`` takes so many rows from ``lines``, whatever is wrong with them.
    """
    size, turn = BLOCK_BYTES, FIRST_TURN_ROWS
    while block := lines.take_block(size):
        piece, used = parse_block(block) or (None, 0)
        lines.put_back_block(block[used:])
        if piece:
            yield piece
        if used > SMALL_BLOCK_BYTES:
            turn = FIRST_TURN_ROWS
        if used < len(block):
            yield read_rows(turn)
            turn = min(2 * turn, most_rows)
        size = min(max(4 * used, 2 * SMALL_BLOCK_BYTES), BLOCK_BYTES)


def line_start(text: bytes | bytearray, at: int) -> int:
    """The start of the line that holds ``text[at]``. A line ends in LF, CR LF or CR."""
    after_lf = text.rfind(b"\n", 0, at) + 1
    return max(after_lf, text.rfind(b"\r", after_lf, max(at - (text[at] == 10), 0)) + 1)


def as_cell(block: bytes) -> pa.Array:
    """A block as an array of one string, without a copy."""
    bounds = pa.array([0, len(block)], pa.int64()).buffers()[1]
    return pa.Array.from_buffers(TEXT, 1, [None, bounds, pa.py_buffer(block)])


def as_file(block: bytes | memoryview) -> pa.BufferReader:
    """A block for one of pyarrow's readers.

    It is copied, since a reader's thread aborts the process if it frees Python's memory at exit.
    """
    buffer = pa.allocate_buffer(len(block))
    memoryview(buffer).cast("B")[:] = block
    return pa.BufferReader(buffer)
