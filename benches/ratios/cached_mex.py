"""Auxiliary Nim as one would write it in Python: the baseline for `rule`."""

import functools
import itertools
import sys


@functools.cache
def value(a: int, b: int, c: int) -> int:
    seen = {value(i, b, c) for i in range(a)}
    seen.update(value(i, j, c) for i in range(a + 1) for j in range(b))
    seen.update(value(i, b, k) for i in range(a + 1) for k in range(c))
    return next(mex for mex in itertools.count() if mex not in seen)


side = range(int(sys.argv[1]))
print("sum", sum(itertools.starmap(value, itertools.product(side, side, side))))
