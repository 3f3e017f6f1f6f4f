"""The figures of a part. Each says which way is better, since the optimizer's bounds depend on it."""

import inspect
import math
from dataclasses import dataclass, fields
from typing import Annotated, ClassVar, Self

import numpy as np

from sizer.physics.arrays import Columns, Figure

MoreIsBetter = Annotated[Figure, "more is better"]
LessIsBetter = Annotated[Figure, "less is better"]


@dataclass(frozen=True)
class PartFigures(Columns):
    """The figures of one part, or of many. A field that declares no direction is refused."""

    LESS_IS_BETTER: ClassVar[frozenset[str]]

    def __init_subclass__(cls) -> None:
        declared = inspect.get_annotations(cls)
        if silent := [name for name, kind in declared.items() if kind not in (MoreIsBetter, LessIsBetter)]:
            raise TypeError(f"{cls.__name__}.{silent[0]} must be declared MoreIsBetter or LessIsBetter")
        cls.LESS_IS_BETTER = frozenset(name for name, kind in declared.items() if kind == LessIsBetter)

    @classmethod
    def unknown(cls, **known: Figure) -> Self:
        """Every other figure is NaN, so that a formula which uses one gives no number and passes no rule."""
        return cls(**dict.fromkeys((field.name for field in fields(cls)), math.nan) | known)

    def ideal(self) -> Self:
        """An imaginary part that is at least as good as each of these in every way."""
        return type(self)(
            **{
                name: float(column.min() if name in self.LESS_IS_BETTER else column.max())
                for name, column in vars(self).items()
            }
        )

    def then_ideal(self) -> Self:
        """With the ideal part as a last row."""
        ideal = vars(self.ideal())
        return type(self)(**{name: np.append(column, ideal[name]) for name, column in vars(self).items()})
