"""One row of a sweep: a job on one input, by doxa and by the fastest of its peers."""

from collections.abc import Callable, Mapping
from typing import Any

from benches.pages import Row, duration
from benches.race import PATIENCE, race
from benches.samples import Sample

Job = Callable[..., Any]

_COLUMNS = ("Input", "doxa", "Fastest peer", "Its time", "Ratio", "Floor", "Quality", "Runs")


def versus(
    subject: Sample | str,
    doxa: Job,
    peers: Mapping[str, Job],
    *,
    floor: tuple[str, Job] | None = None,
    quality: Callable[..., str] | None = None,
    threads: int = 1,
    patience: float = PATIENCE,
) -> Row:
    """Race doxa against ``peers``, and against the dependency that is its ``floor``.

    Where ``subject`` is a sample, each job takes a batch of it, and ``quality`` takes a result and
    its batch. Otherwise it names the input, jobs take nothing, and ``quality`` takes a result.
    """
    sampled = isinstance(subject, Sample)
    entrants = {"doxa": doxa, **peers, **({"floor": floor[1]} if floor else {})}
    finishes = race(entrants, threads, subject.batches() if sampled else None, patience)
    ours = finishes["doxa"]
    row: Row = dict.fromkeys(_COLUMNS, "")
    row |= {"Input": str(subject), "doxa": duration(ours.seconds), "Runs": ours.rounds}
    compared = [ours]
    if peers:
        fastest = min(peers, key=lambda name: finishes[name].seconds)
        compared.append(theirs := finishes[fastest])
        row["Fastest peer"] = fastest
        row["Its time"] = duration(theirs.seconds)
        row["Ratio"] = ratio(ours.seconds, theirs.seconds)
    if floor:
        row["Floor"] = f"{floor[0]}: {duration(finishes['floor'].seconds)}"
    if quality:
        batch = [subject.first()] if sampled else []
        row["Quality"] = " / ".join(quality(finish.result, *batch) for finish in compared)
    return row


def ratio(ours: float, theirs: float) -> str:
    """Their time over ours. Bold marks a miss: slower, or over a second and not twice as fast."""
    value = theirs / ours
    text = f"{value:,.{0 if value >= 10 else 1 if value >= 2 else 2}f}"
    return f"**{text}**" if value < (2 if ours > 1 else 1) else text
