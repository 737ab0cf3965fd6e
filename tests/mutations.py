"""Damage for fuzzing the readers of files."""

from hypothesis import strategies as st


@st.composite
def mutations(draw, data):
    """``data`` with a few stretches overwritten, inserted or cut out."""
    damaged = bytearray(data)
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(damaged)))
        new = draw(
            st.binary(max_size=4) | st.sampled_from([b'"', b",", b"\n", b"9", b"\xff\xff\xff\x7f"])
        )
        damaged[start : start + draw(st.sampled_from([len(new), len(new), 0, 40]))] = new
    return bytes(damaged)
