"""Hypothesis strategies for values together with a scheme that carries them."""

import random
from itertools import accumulate

from hypothesis import strategies as st
from librt.vecs import vec
from mypy_extensions import i32

from pack200.coding import bhsd
from pack200.coding.bhsd import CANONICAL, Coding
from pack200.coding.pop import Pop, split, with_sentinel
from pack200.coding.run import Run
from pack200.coding.specifier import TOKEN_LOWS
from pack200.coding.writer import write_band

LEAST, GREATEST = -(2**31), 2**31 - 1
ESCAPABLE = [bhsd.CHAR3, bhsd.BCI5, bhsd.BRANCH5, bhsd.UNSIGNED5, bhsd.SIGNED5]
ESCAPABLE += [bhsd.UDELTA5, bhsd.DELTA5, bhsd.MDELTA5]

shapes = st.tuples(st.just(1), st.just(256)) | st.tuples(st.just(5), st.integers(1, 255))
shapes |= st.tuples(st.integers(2, 4), st.integers(1, 256))
codings = st.sampled_from(CANONICAL) | st.builds(
    lambda shape, s, d: Coding(*shape, s, d), shapes, st.integers(0, 2), st.integers(0, 1)
)
edges = st.sampled_from([LEAST, -(2**30) - 1, -(2**30), -257, -256, 191, 192, 447, 448, GREATEST])
value_lists = st.one_of(
    st.lists(elements, min_size=1, max_size=40)
    for elements in (
        st.integers(0, 9),
        st.integers(-300, 600),
        st.integers(0, 90_000),
        st.integers(LEAST, GREATEST) | edges,
    )
)


def write(default, scheme, values):
    """The band's headers and its bytes."""
    headers, pieces = write_band(default, scheme, vec[i32](values))
    return headers, b"".join(pieces)


@st.composite
def schemes(draw, default, values, kinds=("plain", "run", "pop"), counted=None):
    """Any legal scheme for `values`. A run's counted parts stay within the first `counted`."""
    counted = len(values) - 1 if counted is None else counted
    kind = draw(st.sampled_from(kinds))
    if kind == "pop":
        return draw(_pops(default, values))
    if kind == "run" and counted > 0:
        cuts = sorted(draw(st.sets(st.integers(1, counted), min_size=1, max_size=3)))
        inner = [kind for kind in kinds if kind != "run"]
        parts = [values[a:b] for a, b in zip([0, *cuts], [*cuts, len(values)], strict=True)]
        *heads, tail = [draw(schemes(default, part, inner)) for part in parts]
        return Run([len(part) for part in parts[:-1]], heads, tail)
    coding = draw(st.just(default) | codings)
    return coding if coding.carries(min(values), max(values)) else bhsd.SIGNED5


@st.composite
def _pops(draw, default, values):
    favourites = vec[i32](draw(st.lists(st.sampled_from(values), min_size=1, unique=True)))
    tokens, others = map(list, split(favourites, vec[i32](values)))
    kinds = ("plain", "run")
    low = draw(st.just(0) | st.sampled_from(TOKEN_LOWS))
    pop = Pop(
        draw(schemes(default, list(with_sentinel(favourites)), kinds, len(favourites) - 1)),
        None if low else draw(schemes(default, tokens, kinds)),
        low,
        draw(schemes(default, others, kinds)) if others else default,
    )
    pop.favourites = favourites
    return pop


def _shaped_bands():
    rng = random.Random(0)
    steps = list(accumulate(rng.choices(range(-2, 9), k=2048), initial=70_000))[1:]
    few = rng.choices(rng.sample(range(1 << 30), 20), k=2048)
    many = rng.choices(rng.sample(range(LEAST, GREATEST), 600), k=4000)
    return {
        "small steps": steps,
        "few large values": few,
        "many favourites": many,
        "steps, then few values": steps + rng.choices(range(100), k=2048),
    }


SHAPED_BANDS = _shaped_bands()
"""Bands in which one kind of scheme does best."""
