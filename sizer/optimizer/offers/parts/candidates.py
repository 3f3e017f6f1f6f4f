"""Combines the parts of one branch that can still win, and runs the whole physics on them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from sizer.judge.orders.limits import Totals
from sizer.model.catalog.platform import Edition
from sizer.optimizer.budget import FEW_RULES, WorkBudget
from sizer.optimizer.offers.parts.branches import PartsBranch
from sizer.optimizer.offers.parts.chunks import MOST_JUDGED, cheapest_first, chunks
from sizer.optimizer.offers.parts.pairs import Pairs, pairs_of
from sizer.optimizer.offers.parts.passing import edition_rows, passing_rows
from sizer.optimizer.offers.parts.tables import PartRows
from sizer.optimizer.offers.prices import Charges
from sizer.physics.arrays import Floats, Indices, Mask, take
from sizer.physics.node import Node
from sizer.physics.rules import MEMORY_RULES

# Given servers, their drives and a bound on each, says which are still worth judging.
Promising = Callable[[PartsBranch, Indices, Indices, Floats], Mask]

_FIRST_PAIRS, _MOST_PAIRS = 256, 4096
_FIRST_ROWS = 512


@dataclass(frozen=True)
class Candidates:
    """Designs of one branch and edition that pass every rule. Whether their VMs pack is still open."""

    branch: PartsBranch
    edition: Edition
    choice: PartRows
    charges: Charges
    values: Floats

    def take(self, rows: Indices | Mask) -> "Candidates":
        pick = partial(take, rows=rows)
        totals, packs, tib, tiered = self.charges
        charges = Charges(
            Totals(*map(pick, totals)),
            {sku: pick(count) for sku, count in packs.items()},
            pick(tib),
            {sku: pick(count) for sku, count in tiered.items()},
        )
        return replace(self, choice=self.choice.take(rows), charges=charges, values=self.values[rows])

    def rooms(self) -> Floats:
        return rooms_of(self.branch, self.branch.space.tables.node(*self.choice))


def rooms_of(branch: PartsBranch, node: Node) -> Floats:
    """What a host of each has for guests: cores, memory and GPUs."""
    return np.array(np.broadcast_arrays(*branch.space.rooms(node)[:3])).T


def candidates_of(
    branch: PartsBranch, ceiling: Callable[[], float], promising: Promising, work: WorkBudget
) -> Iterator[Candidates]:
    if not branch.scheme_filter.admits(branch.scheme):
        return
    rebuilds, passed = _Rebuilds(branch, work), False
    for pairs in pairs_of(branch, ceiling):
        for rows in cheapest_first(pairs.whole, _FIRST_PAIRS, _MOST_PAIRS, ceiling):
            some = pairs.take(rows)
            some = some.take(promising(branch, some.server, some.drives, some.whole))
            some = _could_pass(branch, some.take(rebuilds.with_any_ports(some.drives)), work)
            for choice, floors in _completions(branch, some, rebuilds, ceiling, work):
                choice = choice.take(promising(branch, choice.server, choice.drives, floors))
                if not len(choice.server):
                    continue
                work.count(len(choice.server))
                nodes = float(branch.options.nodes)
                choice, utilizations = passing_rows(branch.space, branch.scheme, branch.split, nodes, choice)
                if len(choice.server):
                    passed = True
                    yield from priced(branch, choice, utilizations, ceiling)
                else:
                    rebuilds.test(some.drives)
    if not passed:
        branch.scheme_filter.dead_end(branch.scheme, work)


class _Rebuilds:
    """Which drives go with which ports. All are taken to, until a whole batch of their designs has failed."""

    def __init__(self, branch: PartsBranch, work: WorkBudget) -> None:
        self._branch, self._work = branch, work
        options = branch.options
        self._ports = np.flatnonzero(np.isfinite(options.ports))
        self._tested = np.zeros(len(options.drives), bool)
        self.fails = np.zeros((len(options.drives), len(options.ports)), bool)

    def with_any_ports(self, drives: Indices) -> Mask:
        if not self._tested.any():
            return np.ones(len(drives), bool)
        self.test(drives)
        return ~np.asarray(self.fails[drives][:, self._ports].all(axis=1))

    def test(self, drives: Indices) -> None:
        branch, ports = self._branch, self._ports
        asked = (branch.scheme, branch.split.heaviest[0], branch.options.nodes)
        for some in chunks(np.unique(drives[~self._tested[drives]]), len(ports)):
            self._work.count(len(some) * len(ports) // FEW_RULES)
            self.fails[np.ix_(some, ports)] = ~branch.space.could_rebuild(*asked, some, ports)
            self._tested[some] = True


def _could_pass(branch: PartsBranch, pairs: Pairs, work: WorkBudget) -> Pairs:
    """With ideal memory and ports. A few pairs are not worth a call of the physics."""
    space, tables, count = branch.space, branch.space.tables, len(pairs.server)
    work.count(count)
    if count <= _FIRST_PAIRS // 8:
        return pairs
    # A long walk suggests that some cluster fails which the branch's own tests left out.
    shares = branch.split.shares
    demands = [demand for demand, _ in shares] if count > _FIRST_PAIRS else branch.split.heaviest[:1]
    node = replace(
        tables.ideal, compute=tables.compute.take(pairs.server), storage=tables.storage.take(pairs.drives)
    )
    return pairs.take(space.could_pass(branch.scheme, demands, space.hardest, node, branch.options.nodes))


def _completions(
    branch: PartsBranch, pairs: Pairs, rebuilds: _Rebuilds, ceiling: Callable[[], float], work: WorkBudget
) -> Iterator[tuple[PartRows, Floats]]:
    """Adds every memory that is large enough, and all ports, that stay under the ceiling. In batches."""
    if not len(pairs.server):
        return
    space, options, tables = branch.space, branch.options, branch.space.tables
    with_memory, least_ports = pairs.floors[:, None] + options.memory, options.ports.min()
    fits = tables.board_fits[tables.board_of[pairs.server]] & np.isfinite(with_memory)
    pair, dimms = np.nonzero(fits & (with_memory + least_ports <= ceiling()))
    sets, set_of = np.unique(pairs.drives, return_inverse=True)
    node = replace(tables.ideal, memory_gib=tables.memory_gib, storage=tables.storage.take(sets[:, None]))
    heaviest = branch.split.heaviest
    enough = space.could_pass(branch.scheme, heaviest, space.hardest, node, options.nodes, MEMORY_RULES)
    enough = enough[set_of[pair], dimms]
    pair, dimms = pair[enough], dimms[enough]
    server, drives, floors = pairs.server[pair], pairs.drives[pair], with_memory[pair, dimms]
    for hosts in cheapest_first(floors + least_ports, _FIRST_PAIRS, _MOST_PAIRS, ceiling):
        whole = floors[hosts, None] + options.ports
        work.count(whole.size // FEW_RULES**2)
        fitting = tables.slots_fit[server[hosts]] & ~rebuilds.fails[drives[hosts]]
        row, ports = np.nonzero(fitting & np.isfinite(whole) & (whole <= ceiling()))
        choice, values = (
            PartRows(server[hosts[row]], dimms[hosts[row]], drives[hosts[row]], ports),
            whole[row, ports],
        )
        for batch in cheapest_first(values, _FIRST_ROWS, MOST_JUDGED, ceiling):
            batch = batch[~rebuilds.fails[choice.drives[batch], ports[batch]]]
            yield choice.take(batch), values[batch]


def priced(
    branch: PartsBranch, choice: PartRows, utilizations: Floats, ceiling: Callable[[], float]
) -> Iterator[Candidates]:
    space, split, nodes = branch.space, branch.split, float(branch.options.nodes)
    tables = space.tables
    charges = space.charges(split, nodes, choice, branch.options.guests, utilizations)
    raw_gb = tables.raw_gb[choice.drives]
    shape = tables.shape_of[choice.server]
    hosts = space.licences.hosts(nodes, shape, raw_gb)
    owned = {sku: packs[shape] for sku, packs in branch.options.owned_packs.items()}
    found = []
    for edition in branch.scheme.editions:
        licensed = charges._replace(packs=space.licences.packs(edition, hosts, split.clusters) | owned)
        value = space.prices.value(licensed, alone=space.subset.alone) + space.claim_value
        values = np.where(edition_rows(space, branch.scheme, split, nodes, choice, edition), value, np.inf)
        found.append(Candidates(branch, edition, choice, licensed, values))
    for candidates in sorted(found, key=lambda candidates: candidates.values.min()):
        wanted = np.isfinite(candidates.values) & (candidates.values <= ceiling())
        if wanted.any():
            yield candidates.take(wanted)
