import io
import json
import pickle
import zipfile
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.lib import format as npy

import doxa
from doxa.store import save_parts
from tests.capped import refusals
from tests.mutations import mutations
from tests.store.models import FIXTURES

FILES = sorted(path for path in FIXTURES.glob("*/*.doxa") if path.stem != "analysis")


def pack(path, members):
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return path


def unpack(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def model_file(path, state, name="NaiveBayes", arrays=(), version=1):
    index = {
        "format": "doxa",
        "version": version,
        "kind": "model",
        "content": {"object": [name, state]},
    }
    members = {f"{number}.npy": data for number, data in enumerate(arrays)}
    return pack(path, {"model.json": json.dumps(index)} | members)


def to_npy(array):
    data = io.BytesIO()
    np.save(data, array, allow_pickle=True)
    return data.getvalue()


def test_a_missing_foreign_truncated_newer_or_other_kind_of_file_is_told_apart(tmp_path):
    (tmp_path / "pickle").write_bytes(pickle.dumps(doxa.NaiveBayes()))
    (tmp_path / "empty").touch()
    (tmp_path / "cut").write_bytes(FILES[0].read_bytes()[:-50])
    pack(tmp_path / "workbook", {"xl/workbook.xml": ""})
    model_file(tmp_path / "newer", {}, version=2)
    save_parts("analysis", {}, tmp_path / "analysis")
    messages = {
        "absent": "No such file",
        "pickle": "not a file that doxa saved",
        "empty": "not a file that doxa saved",
        "workbook": "not a file that doxa saved",
        "cut": "damaged or cut short",
        "newer": "a newer release of doxa saved it",
        "analysis": "holds a saved analysis, not a saved model",
    }
    for name, message in messages.items():
        with pytest.raises(doxa.InputError, match=message):
            doxa.load(tmp_path / name)


def test_a_parameter_that_the_file_lacks_takes_its_default(tmp_path):
    loaded = doxa.load(model_file(tmp_path / "a", {"alpha": 0.25}))
    assert loaded.get_params() == doxa.NaiveBayes(alpha=0.25).get_params()


def test_a_file_cannot_point_a_pipeline_at_a_cache_of_pickles(tmp_path):
    path = model_file(tmp_path / "a", {"steps": [], "memory": "cache"}, "sklearn.Pipeline")
    assert doxa.load(path).memory is None


@pytest.mark.parametrize(
    ("name", "state", "arrays", "message"),
    [
        ("collections.Counter", {}, [], "does not know"),
        ("NaiveBayes", {"predict": 1}, [], "no stored attribute 'predict'"),
        ("NaiveBayes", {"__class__": 1}, [], "no stored attribute"),
        ("Lexicon", {}, [], "lacks 'scores'"),
        ("LexiconScorer", {"negators": "words.txt"}, [], "not a list"),
        ("NaiveBayes", {"classes_": {"array": 0}}, [np.array([{}])], "not what its header says"),
        (
            "NaiveBayes",
            {
                "counts_": {
                    "sparse": ["csr_array", *({"array": n} for n in range(3)), {"tuple": [1, 2]}]
                }
            },
            [[1.0], [7], [0, 1]],
            "damaged",
        ),
    ],
)
def test_only_listed_classes_and_plain_data_are_loaded(tmp_path, name, state, arrays, message):
    with pytest.raises(doxa.InputError, match=message):
        doxa.load(model_file(tmp_path / "a", state, name, map(to_npy, arrays)))


def test_oversized_files_are_refused_under_a_memory_cap(tmp_path):
    header = io.BytesIO()
    npy.write_array_header_1_0(header, {"descr": "<f8", "fortran_order": False, "shape": (10**11,)})
    model_file(tmp_path / "shape", {"counts_": {"array": 0}}, arrays=[header.getvalue()])
    for name, member, size in [("arrays", "0.npy", 2**32), ("index", "model.json", 2**28 + 1)]:
        with zipfile.ZipFile(tmp_path / name, "w") as archive:
            archive.writestr("model.json", "{}")
            archive.writestr("0.npy", "")
            archive.getinfo(member).file_size = size
    pack(tmp_path / "deep", {"model.json": "[" * 100_000})
    messages = refusals(
        "doxa.load", [tmp_path / name for name in ("shape", "arrays", "index", "deep")]
    )
    expected = [
        "not what its header says",
        "limit of 4,294,967,296",
        "limit of 268,435,456",
        "damaged",
    ]
    assert [rule in message for rule, message in zip(expected, messages, strict=True)] == [True] * 4


@given(st.data(), st.sampled_from(FILES))
def test_a_damaged_archive_loads_or_gets_a_sentence(tmp_path_factory, data, source):
    path = tmp_path_factory.getbasetemp() / "damaged.doxa"
    path.write_bytes(data.draw(mutations(source.read_bytes())))
    with suppress(doxa.InputError):
        assert type(doxa.load(path)) is type(doxa.load(source))


@given(st.data(), st.sampled_from(FILES))
def test_a_damaged_member_with_a_sound_checksum_does_too(tmp_path_factory, data, source):
    members = unpack(source)
    name = data.draw(st.sampled_from(sorted(members)) | st.just("model.json"))
    members[name] = data.draw(mutations(members[name]))
    path = pack(tmp_path_factory.getbasetemp() / "edited.doxa", members)
    with suppress(doxa.InputError):
        assert type(doxa.load(path)) is type(doxa.load(source))
