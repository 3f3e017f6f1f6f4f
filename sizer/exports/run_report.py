"""What the report of a run shows. `templates/run.html` lays it out."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from sizer.exports import bom_tables
from sizer.exports.charts import Band, Bar, Bars, Lines, Series, waterfall
from sizer.exports.documents import document
from sizer.exports.plain_words import plain_words
from sizer.exports.shared_parts import Section, shared_sections
from sizer.exports.tables import Column, Table, shown
from sizer.model.catalog.platform import ON_ARRAY
from sizer.model.request.design_words import reused_words, storage_words
from sizer.model.results.cluster import Cluster, State
from sizer.model.results.cost import Cost
from sizer.model.results.overview import Behaviour, HostLoad, LoadCurve
from sizer.model.results.run import Run
from sizer.studies.comparison.variants import MODES
from sizer.studies.differences import designs_of
from sizer.studies.repeats import Repeated, repeated, summed_lines
from sizer.studies.statements import (
    advisory_lines,
    beyond_the_nodes,
    caveat,
    data_loss,
    ledger_title,
    storage_range,
    vms_carried,
)
from sizer.studies.wording import ROLES, counted, in_brief, joined, merged_lines, money, network, odds

MOST_IN_FULL = 4
"""Kinds of cluster after these get a row of the table and no charts."""
_ARRAY_LIMITS = {"array_iops": "Array IOPS", "array_bandwidth": "Array bandwidth"}
_LEDGERS = {"cores": "Cores", "memory": "Memory", "capacity": "Storage"}


def state_name(nodes_lost: int) -> str:
    return f"{counted(nodes_lost, 'node')} lost" if nodes_lost else "All nodes up"


def cost_bars(cost: Cost) -> Bars:
    ranked = sorted(cost.by_category.items(), key=lambda item: -item[1])
    bars = [
        Bar(name.capitalize(), 0, float(total), f"{shown(total, 'money')}  ({total / (cost.total or 1):.0%})")
        for name, total in ranked
    ]
    return Bars(f"Cost over {counted(cost.term_years, 'year')}, {cost.currency}", bars, label_width=70)


def states_table(states: Sequence[tuple[str, State]]) -> Table:
    columns = (
        Column("State"),
        Column("Envelope", "badge"),
        *(Column(name, "share") for name in ("CPU", "Memory", "Network")),
        *(Column(name, "number") for name in ("P50, ms", "P99, ms", "Rebuild, h")),
        Column("Why it collapses"),
    )
    rows = [
        (
            *(name, s.envelope, s.cpu_utilization, s.memory_utilization, s.network_utilization),
            *(
                s.storage_p50_ms,
                s.storage_p99_ms,
                s.rebuild_hours,
                s.failures[0].detail if s.failures else "",
            ),
        )
        for name, s in states
    ]
    return Table("States", columns, rows)


@dataclass(frozen=True)
class ClusterView:
    label: str
    cluster: Cluster
    behaviour: Behaviour | None
    slo_ms: float

    @property
    def state_names(self) -> list[str]:
        return [state_name(state.nodes_lost) for state in self.cluster.states]

    @property
    def states(self) -> Table:
        states = list(zip(self.state_names, self.cluster.states, strict=True))
        states += [
            (plain_words(s.name) + " (required)" * s.required, s.state) for s in self.cluster.scenarios
        ]
        return states_table(states)

    @property
    def storage_range(self) -> str | None:
        return storage_range(self.cluster)

    @property
    def on_array(self) -> bool:
        return self.cluster.design.scheme == ON_ARRAY

    @property
    def latency_is_assessed(self) -> bool:
        return not self.on_array or self.cluster.states[0].storage_p99_ms is not None

    @property
    def waterfalls(self) -> list[Bars]:
        return [
            waterfall(
                ledger_title(ledger, _LEDGERS[ledger.resource])
                + f", {ledger.unit}" * (ledger.resource != "cores"),
                [(step.label, step.amount) for step in ledger.steps],
                ledger.usable,
                ledger.demand,
            )
            for ledger in self.cluster.ledgers
        ]

    @property
    def latency(self) -> Lines:
        assert self.behaviour
        curves, highest = self.behaviour.curves, 100 * self.behaviour.highest_load
        return Lines(
            "Storage P99 against load",
            "CPU, I/O and network load, % of the planned peak",
            "P99, ms",
            [_series(curve) for curve in curves if curve.points],
            (0, highest),
            (0, 1.25 * self.slo_ms),
            limit=(f"SLO {self.slo_ms:g} ms", self.slo_ms),
            marker=("Planned peak", 100),
            bands=[
                Band(
                    state_name(curve.nodes_lost),
                    "degraded" if curve.nodes_lost else "steady",
                    highest if curve.collapses_at is None else 100 * curve.collapses_at,
                    f"collapse: {curve.cause}",
                )
                for curve in curves
            ],
        )


def _scenario_in_words(name: str) -> str:
    return name.replace("backup_window", "the backup window").replace("_", " ").replace("+", " with ")


def _nodes_in_words(cluster: Cluster) -> str:
    """`cluster.node` describes the new nodes, or without any the first kind of reused host."""
    design, node = cluster.design, cluster.node
    facts = [f"{node.cores} cores", f"{node.memory_gib:,.0f} GiB"]
    facts += [f"{node.raw_tb:,.1f} TB raw"] * bool(node.raw_tb)
    facts += [f"{node.network_gbps:g} Gb/s", *[counted(node.gpus, "GPU")] * bool(node.gpus)]
    if not design.reused:
        return ", ".join(facts)
    new = f"; {design.new_nodes} new with {', '.join(facts)}" * bool(design.new_nodes)
    return f"Reused: {reused_words(design)}{new}"


def _series(curve: LoadCurve) -> Series:
    points = [(100 * load, p99) for load, p99 in curve.points]
    loads, times = zip(*points, strict=True)
    ends = [100 * curve.collapses_at] if curve.collapses_at else []
    return Series(
        state_name(curve.nodes_lost), points, [(x, float(np.interp(x, loads, times))) for x in ends]
    )


@dataclass(frozen=True)
class RunView:
    record: Run
    behaviours: Sequence[Behaviour] = ()
    """Of the first kinds of cluster."""
    hosts: Mapping[str, Sequence[HostLoad]] = field(default_factory=dict)
    """Of the same clusters, by their names."""
    kind = "Sizing report"

    @property
    def title(self) -> str:
        return self.record.name or "Cluster sizing"

    @property
    def headline(self) -> str:
        run, cost, tolerate = self.record, self.record.cost, self.record.request.tolerate
        if cost is None:
            return (
                "No design meets this request." if run.status == "infeasible" else "This run has no design."
            )
        several = f"{tolerate.nodes} nodes {MODES[tolerate.mode]}"
        lost = f"the loss of any {several if tolerate.nodes > 1 else 'one node'}"
        survived = [lost + " in each cluster" * (len(run.clusters) > 1)] if tolerate.nodes else []
        survived += [_scenario_in_words(name) for name in run.request.scenarios.survive]
        one = sum(cluster.design.nodes for cluster in run.clusters) == 1
        they_carry, survive, are = (
            ("it carries", "survives", "is") if one else ("they carry", "survive", "are")
        )
        holds = f"{survive} {joined(survived)}" if survived else f"{are} not sized to survive a failure"
        verb = "use" if any(cluster.design.reused for cluster in run.clusters) else "buy"
        buy = f"Subject to the warnings above, {verb}" if run.warnings else verb.capitalize()
        answer = (
            f"{buy} {in_brief(designs_of(run))} for {money(cost.total, cost.currency)} over "
            f"{counted(cost.term_years, 'year')}: {they_carry} "
            f"{counted(vms_carried(run), 'VM')} and {holds}."
        )
        return " ".join([answer, *beyond_the_nodes(run)])

    @property
    def proof(self) -> str:
        run = self.record
        if run.status == "optimal":
            return f"Proved{caveat(run)}: no allowed design in this search does better."
        return (
            "Not proved optimal: the best possible design is at most "
            f"{max(self.record.gap or 0, 1e-4):.2%} better."
        )

    @property
    def data_loss(self) -> str | None:
        return data_loss(self.record)

    @property
    def advisories(self) -> list[str]:
        return advisory_lines(self.record)

    @cached_property
    def groups(self) -> list[Repeated]:
        return repeated(self.record.clusters)

    @property
    def networks(self) -> list[str]:
        existing_gbps = self.record.request.topology.existing_switch_gbps
        return list(
            merged_lines([(g.label, [network(g.cluster.design, existing_gbps)]) for g in self.groups])
        )

    @property
    def clusters(self) -> list[ClusterView]:
        slo_ms = self.record.request.slo.storage_p99_ms
        assert slo_ms
        return [
            ClusterView(
                group.label,
                group.cluster,
                self._within_arrays(self.behaviours[place], group.cluster)
                if place < len(self.behaviours)
                else None,
                slo_ms,
            )
            for place, group in enumerate(self.groups[:MOST_IN_FULL])
        ]

    def _within_arrays(self, behaviour: Behaviour, cluster: Cluster) -> Behaviour:
        """The curves know only the hosts, and an array's rating may end them sooner."""
        limits = [
            (found.limit / found.needed, _ARRAY_LIMITS[found.rule])
            for use in self.record.arrays
            if cluster.name in use.clusters
            for found in use.checks
            if found.rule in _ARRAY_LIMITS and found.needed and found.limit
        ]
        load, cause = min(limits, default=(math.inf, ""))
        curves = [
            replace(curve, collapses_at=load, cause=cause)
            if load < (behaviour.highest_load if curve.collapses_at is None else curve.collapses_at)
            else curve
            for curve in behaviour.curves
        ]
        return replace(behaviour, curves=curves)

    @property
    def designs(self) -> Table:
        columns = (
            Column("Cluster"),
            Column("Role", "word", on_page=self.record.dr is not None),
            Column("Platform"),
            Column("Storage"),
            Column("Nodes", "count"),
            Column("Each node"),
            Column("VMs", "count"),
            Column("Peak kW", "number"),
            Column("Rack units", "count"),
            Column("Data loss in the term"),
            Column("Verdict", "badge"),
        )
        rows = [
            (
                *(label, ROLES[c.role], f"{c.design.platform} ({c.design.edition})"),
                *(storage_words(c.design), c.design.nodes, _nodes_in_words(c)),
                *(c.vms, c.peak_kw, c.rack_units, odds(c.data_loss_probability), c.verdict),
            )
            for label, _, c, _ in self.groups
        ]
        note = "A row for several clusters gives the figures of one. The bill of materials sums them."
        return Table(
            "Design", columns, rows, note if len(rows) < len(self.record.clusters) else None, stacks=True
        )

    @property
    def shared(self) -> list[Section]:
        return shared_sections(self.record)

    @property
    def costs(self) -> Bars:
        assert self.record.cost
        return cost_bars(self.record.cost)

    @property
    def alternatives(self) -> Table:
        columns = (
            Column("Differs in", "word"),
            Column("Platform", "word"),
            Column("Best design"),
            Column("Total", "money"),
            Column("Difference", "change"),
        )
        rows = [
            (a.kind, a.platform, a.summary + " (not proved)" * (a.status == "feasible"), a.total, a.delta)
            for a in self.record.alternatives
        ]
        return Table("Alternatives", columns, rows)

    @property
    def bom(self) -> list[Table]:
        run = self.record
        lines = summed_lines(run.bom, run.clusters)
        kinds = (bom_tables.to_order, bom_tables.already_owned, bom_tables.running_costs)
        return [table for kind in kinds if (table := kind(run, lines)).rows]

    def html(self) -> str:
        return document("run.html", self)
