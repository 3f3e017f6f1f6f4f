"""Node builds, whole or in part, numbered alike for every subset and platform of an order."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from sizer.optimizer.offers.parts.tables import PartTables
from sizer.physics.arrays import Indices, Mask

ABSENT = -1


class Builds(NamedTuple):
    """A part that is None is still open. The parts are chosen in this order."""

    server: Indices
    drives: Indices | None = None
    memory: Indices | None = None
    nics: Indices | None = None

    @property
    def chosen(self) -> list[Indices]:
        return [column for column in self if column is not None]

    @property
    def is_whole(self) -> bool:
        return self.nics is not None

    def take(self, rows: Indices | Mask) -> "Builds":
        return Builds(*(column[rows] for column in self.chosen))


class BuildNumbers:
    """Tables differ by site and platform, so a part is known by what is ordered for it."""

    def __init__(self, all_tables: Iterable[PartTables]) -> None:
        keys = {
            tables: [table.keys for table in (tables.servers, tables.drives, tables.memories, tables.ports)]
            for tables in dict.fromkeys(all_tables)
        }
        parts = [list(dict.fromkeys(k for each in keys.values() for k in each[part])) for part in range(4)]
        self.counts = [len(part) for part in parts]
        self._rows: dict[PartTables, list[Indices]] = {}
        for tables, own in keys.items():
            # Ports that differ only in their switch have the same NICs, and the first stands for them.
            first = [{key: row for row, key in reversed(list(enumerate(each)))} for each in own]
            self._rows[tables] = [
                np.array([rows.get(key, ABSENT) for key in part], np.intp)
                for rows, part in zip(first, parts, strict=True)
            ]

    def servers(self) -> Builds:
        return Builds(np.arange(self.counts[0]))

    def choices(self, builds: Builds) -> int:
        """Of the next part."""
        return self.counts[len(builds.chosen)]

    def with_next_part(self, builds: Builds) -> tuple[Builds, Indices]:
        """Every choice that some table allows, and the build that each comes from."""
        parent, part = np.divmod(np.arange(len(builds.server) * self.choices(builds)), self.choices(builds))
        longer = Builds(*[*builds.take(parent).chosen, part])
        possible = np.zeros(len(parent), bool)
        for tables in self._rows:
            possible |= self.in_tables(longer, tables)[1]
        return longer.take(possible), parent[possible]

    def in_tables(self, builds: Builds, tables: PartTables) -> tuple[Builds, Mask]:
        """As rows of these tables, and whether those have all of the parts and they fit the server."""
        own = Builds(*(rows[column] for rows, column in zip(self._rows[tables], builds.chosen, strict=False)))
        fits = np.all([column != ABSENT for column in own.chosen], axis=0)
        if own.drives is not None:
            fits &= tables.in_bays(own.server, own.drives)
        if own.memory is not None:
            fits &= tables.board_fits[tables.board_of[own.server], own.memory]
        return own, fits
