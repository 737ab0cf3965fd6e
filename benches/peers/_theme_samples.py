"""Prints ten random clauses from each of the top themes of several corpora, to be judged."""

from collections.abc import Iterator

import pandas as pd

import doxa
from benches.corpora import column, data_folder

_GOODS = {"tablets": "平板", "clothes": "衣服", "shampoo": "洗发水"}


def analyses() -> Iterator[tuple[str, doxa.Analysis]]:
    exports = ("amazon-alexa.tsv", "hotel-reviews-gbk.csv")
    shopping = pd.Series(column("zh-shopping"), column("zh-shopping", "category"))
    films = {name: column("ko-movies", name, 10_000) for name in ("text", "rating")}
    sources = {
        **{name: data_folder() / "exports" / name for name in exports},
        "en-restaurants": column("en-restaurants"),
        **{f"zh-shopping, {name}": shopping[kind].tolist() for name, kind in _GOODS.items()},
        "10,000 of ko-movies": pd.DataFrame(films),
    }
    return ((name, doxa.analyze(source)) for name, source in sources.items())


def main() -> None:
    for name, result in analyses():
        print(f"\n## {name}")
        passages = result.passages.drop_duplicates(["row", "kind", "theme"])
        for kind, top in (("complaint", result.complaints[:5]), ("praise", result.praises[:3])):
            for theme in top["name"]:
                own = passages["text"][(passages["kind"] == kind) & (passages["theme"] == theme)]
                quotes = own.sample(min(10, len(own)), random_state=23)
                print(f"{theme} ({len(own)}):", " | ".join(" ".join(q.split()) for q in quotes))


if __name__ == "__main__":
    main()
