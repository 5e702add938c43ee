"""Games on lists as one would write them in Python: the baseline for `rule(h...: …)`."""

import functools
import itertools
import sys
from collections.abc import Iterator

Heaps = tuple[int, ...]


def welter(h: Heaps) -> Iterator[Heaps]:
    for i, coin in enumerate(h):
        yield from (tuple(sorted((*h[:i], k, *h[i + 1 :]))) for k in range(coin) if k not in h)


def dollar(h: Heaps) -> Iterator[Heaps]:
    for i, coin in enumerate(h):
        yield from ((*h[:i], k, *h[i + 1 :]) for k in range(h[i - 1] + 1 if i else 0, coin))


def turtles(h: Heaps) -> Iterator[Heaps]:
    return (tuple(x for x in range(1, max(h) + 1) if (x in h) != (x in (t, k))) for t in h for k in range(t))


def lctr(h: Heaps) -> Iterator[Heaps]:
    if h:
        yield h[1:]
        yield tuple(x - 1 for x in h if x > 1)


options = {"welter": welter, "dollar": dollar, "turtles": turtles, "lctr": lctr}[sys.argv[1]]


@functools.cache
def value(h: Heaps) -> int:
    seen = set(map(value, options(h)))
    return next(mex for mex in itertools.count() if mex not in seen)


sys.setrecursionlimit(10_000)
print(value(tuple(map(int, sys.argv[2:]))))
