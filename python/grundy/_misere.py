"""Misère quotients, and the genus."""

from __future__ import annotations

import json
import operator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, SupportsIndex

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_GREATEST_DIGIT = 9


@dataclass(frozen=True)
class Genus:
    """The value in normal play, and the misère values beside no Nim heap of 2, beside one, and so on.

    The last two exponents alternate for ever. It prints as 4^146.
    """

    value: int
    exponents: tuple[int, ...]

    def __str__(self) -> str:
        comma = "," if max(self.exponents) > _GREATEST_DIGIT else ""
        return f"{self.value}^{comma.join(map(str, self.exponents))}"


@dataclass(frozen=True)
class Quotient:
    """A misère quotient: a sum of heaps is a P-position if the product of their elements is in `p_portion`.

    An element is its name, such as "ab^2", and "1" is the identity. `heaps` has those of the heaps from 0 to
    `searched`. Unless a period is `proved`, the quotient is partial, and holds only for those heaps. `growth`
    has the heap, the order and the size of the P-portion wherever it grows. `table[i, j]` is the place in
    `elements` of the product of those at the places i and j. It prints as the program shows it.
    """

    game: str
    order: int
    p_order: int
    searched: int
    proved: bool
    preperiod: int | None
    period: int | None
    generators: tuple[str, ...] = field(repr=False)
    relations: tuple[str, ...] = field(repr=False)
    p_portion: tuple[str, ...] = field(repr=False)
    heaps: tuple[str, ...] = field(repr=False)
    growth: tuple[tuple[int, int, int], ...] = field(repr=False)
    elements: tuple[str, ...] = field(repr=False)
    table: NDArray[np.int64] = field(repr=False, compare=False)
    latex: str = field(repr=False)
    _text: str = field(repr=False)

    def __str__(self) -> str:
        return self._text

    @cached_property
    def _places(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self.elements)}

    def multiply(self, *factors: str) -> str:
        """The product of these elements."""
        product = 0
        for name in factors:
            if name not in self._places:
                raise ValueError(f"{name!r} is not the name of an element; `elements` has those")
            product = int(self.table[product, self._places[name]])
        return self.elements[product]

    def element(self, *heaps: SupportsIndex) -> str:
        """The element of the sum of these heaps."""
        return self.multiply(*(self._of_heap(operator.index(heap)) for heap in heaps))

    def _of_heap(self, heap: int) -> str:
        if heap < 0:
            raise ValueError("a heap cannot be negative")
        if heap <= self.searched:
            return self.heaps[heap]
        if self.preperiod is None or self.period is None:
            raise ValueError(f"the quotient is partial, and holds only for the heaps up to {self.searched}")
        return self.heaps[self.preperiod + (heap - self.preperiod) % self.period]


def quotient_of(texts: list[str], elements: list[str], products: NDArray[np.uint16]) -> Quotient:
    as_json, as_text, as_latex = texts
    fields = json.loads(as_json)
    fields["growth"] = [tuple(step) for step in fields["growth"]]
    fields = {key: tuple(each) if isinstance(each, list) else each for key, each in fields.items()}
    table = products.astype("int64").reshape(len(elements), len(elements))
    table.flags.writeable = False
    return Quotient(**fields, elements=tuple(elements), table=table, latex=as_latex, _text=as_text.rstrip())
