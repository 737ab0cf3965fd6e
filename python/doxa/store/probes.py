"""Proof that a scikit-learn step still works as it did when it was saved.

A step is stored by scikit-learn's own attribute names, which a later scikit-learn may rename or
read otherwise, and not always with an error. So a file also holds what each step made of a small
fixed matrix, and loading asks again.
"""

import warnings
from typing import Any

import numpy as np
from scipy import sparse

from doxa._base import limits
from doxa._base.arrays import Bounds
from doxa._base.errors import InputError

# These and the matrix are part of the format.
_METHODS = ("decision_function", "predict_proba", "transform", "predict")
_COLUMNS = 16


def probe(step: Any) -> dict[str, Any]:
    """What to save beside a step. One that is unfitted, or takes no matrix, gives no answers."""
    import sklearn  # Slow to import, and many models hold none of it.

    methods = [method for method in _METHODS if hasattr(step, method)]
    # A pipeline has the attribute only as a property, and its own steps are probed.
    width = vars(step).get("n_features_in_")
    answers = {method: _answer(step, method, width) for method in methods if width}
    given = {method: answer for method, answer in answers.items() if answer is not None}
    return {"scikit-learn": sklearn.__version__, "width": width and int(width), "answers": given}


def check_probe(step: Any, state: dict[str, Any], saved: dict[str, Any]) -> None:
    """Refuse a step that answers otherwise, or a pipeline that has lost one of its parameters."""
    import sklearn

    holds_steps = type(step).__name__ in ("Pipeline", "FeatureUnion")
    parameters = {name for name in state if "_" not in (name[0], name[-1])}
    is_same = not holds_steps or parameters <= step.get_params(deep=False).keys()
    for method, expected in saved["answers"].items():
        answer = _answer(step, method, saved["width"])
        if answer is None or len(answer) != len(expected):
            is_same = False
        else:
            is_same &= np.allclose(answer, expected, rtol=1e-4, atol=1e-6)
    if not is_same:
        raise InputError(
            f"its {type(step).__name__} was saved with scikit-learn {saved['scikit-learn']:.20}, "
            f"and does not work the same with {sklearn.__version__}; "
            "upgrade doxa, or install that scikit-learn"
        )


def _answer(step: Any, method: str, width: int) -> list[float] | None:
    """Some cells of a method's result, or None if it fails."""
    import sklearn

    limits.VOCABULARY.check(width, "a step's input")
    columns = _spread(width)
    counts = 1.0 + np.arange(len(columns)) % 3
    row = sparse.csr_matrix((counts, columns, [0, len(columns)]), shape=(1, width))
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            sklearn.config_context(transform_output="default"),
        ):
            result = getattr(step, method)(row)
    except Exception:  # Whatever a changed scikit-learn raises.
        return None
    if method == "predict":  # It need only run, since rounding can turn a tie either way.
        return []
    result = sparse.csr_array(result.reshape(1, -1))
    cells = result[:, _spread(result.shape[1])].toarray().ravel()
    return cells.tolist() if np.isfinite(cells).all() else None


def _spread(width: int) -> Bounds:
    return np.unique(np.arange(_COLUMNS) * width // _COLUMNS)
