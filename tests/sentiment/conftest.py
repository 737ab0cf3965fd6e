import pytest

from doxa.text.parses import read_parses


@pytest.fixture(scope="session")
def spacy_model(require):
    """spacy_model(name) loads a spaCy pipeline."""

    def load(name):
        from importlib.util import find_spec

        require(find_spec("spacy") and find_spec(name), f"install spaCy and its model {name}")
        import spacy

        return spacy.load(name, exclude=["ner"])

    return load


@pytest.fixture(scope="session")
def english(spacy_model):
    return spacy_model("en_core_web_sm")


@pytest.fixture
def parsed(tmp_path):
    """parsed(words, tags, heads, labels) reads one sentence by way of a CoNLL-U file."""

    def read(*columns):
        lines = [
            f"{number}\t{word}\t{'be' if word in ('is', 'was') else word}\t{tag}\t_\t_\t{head}\t"
            f"{label}\t_\t_\n"
            for number, (word, tag, head, label) in enumerate(
                zip(*map(str.split, columns), strict=True), 1
            )
        ]
        (tmp_path / "tree.conllu").write_text("".join(lines) + "\n", "utf-8")
        return read_parses(tmp_path / "tree.conllu")

    return read
