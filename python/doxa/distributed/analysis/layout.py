"""How every piece is read: by what the sample showed, so that no piece decides otherwise."""

from dataclasses import dataclass

import pyarrow as pa

from doxa.analysis.corpus import Corpus
from doxa.distributed.analysis.spool import table_of
from doxa.tables import Choice
from doxa.tables.ratings import Scale
from doxa.tables.reviews import read_alike


@dataclass(frozen=True)
class Layout:
    """The input's name and columns, and what is in them."""

    name: str
    schema: pa.Schema
    choices: dict[str, Choice]
    scale: Scale
    date_order: str | None

    def corpus(self, cells: pa.Table) -> Corpus:
        """Some rows, as the analysis reads them."""
        table = table_of(cells, self.name)
        return Corpus(read_alike(table, self.choices, self.scale, self.date_order))
