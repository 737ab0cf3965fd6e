"""Keeps BLAS from taking threads that ``n_jobs`` did not grant, and summing in another order."""

from contextlib import AbstractContextManager
from functools import cache
from typing import Any, cast

from threadpoolctl import ThreadpoolController

# Finding the libraries takes longer than fitting a few dozen texts.
_libraries = cache(ThreadpoolController)


def one_blas_thread() -> AbstractContextManager[Any]:
    return cast(AbstractContextManager[Any], _libraries().limit(limits=1))
