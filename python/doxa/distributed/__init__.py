"""The same estimators and the same analysis, on a Dask cluster."""

from importlib.util import find_spec

from doxa._base.errors import MissingExtraError

if find_spec("distributed") is None:
    raise MissingExtraError("a cluster needs Dask: pip install 'dask[dataframe,distributed]'")

from doxa.distributed.analysis import Summary, analyze
from doxa.distributed.connection import ClusterError, connect
from doxa.distributed.fitting import fit
from doxa.distributed.lexicons import induce_lexicon
from doxa.distributed.shards import Shards
from doxa.distributed.sources import read_labels, read_texts

__all__ = [
    "ClusterError",
    "Shards",
    "Summary",
    "analyze",
    "connect",
    "fit",
    "induce_lexicon",
    "read_labels",
    "read_texts",
]
