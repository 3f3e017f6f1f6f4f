"""What drift and calibration both start from: a capture beside the cluster that it is of."""

import datetime
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from sizer.judge.request.problem import Problem
from sizer.model.errors import InvalidInputError, unknown_name
from sizer.model.results.cluster import Cluster
from sizer.model.results.run import Run
from sizer.model.telemetry.drift import DriftOptions
from sizer.model.units import HOURS_PER_YEAR
from sizer.telemetry.drift.scope import comparable
from sizer.telemetry.drift.timeline import DAY_S, TODAY_S, Timeline, host_peaks, timelines, today
from sizer.telemetry.drift.twin import Twin
from sizer.telemetry.series import METRICS, Capture


def cluster_of(run: Run, name: str | None) -> Cluster:
    clusters = {cluster.name: cluster for cluster in run.clusters}
    if name is None and len(clusters) > 1:
        raise InvalidInputError.at(
            "cluster",
            f"The run has {len(clusters)} clusters; name one of {', '.join(list(clusters)[:20])}.",
            code="missing_information",
        )
    if name is not None and name not in clusters:
        raise unknown_name("cluster", name, clusters)
    return clusters[name] if name else run.clusters[0]


@dataclass(frozen=True)
class Observation:
    twin: Twin
    capture: Capture
    timelines: dict[str, Timeline]
    options: DriftOptions
    end_s: float | None
    """The last dated sample."""

    @classmethod
    def of(cls, run: Run, problem: Problem, capture: Capture, options: DriftOptions) -> Self:
        cluster = cluster_of(run, options.cluster)
        if options.nodes_lost >= cluster.design.nodes:
            raise InvalidInputError.at("nodes_lost", f"The cluster has only {cluster.design.nodes} nodes.")
        end = max((source.end for source in capture.sources if source.end), default=None)
        years = ((end or run.created_at) - run.created_at) / datetime.timedelta(hours=HOURS_PER_YEAR)
        years = min(max(years, 0), problem.planning.term_years)
        twin = Twin(
            replace(problem, limits_wear=False), cluster, years, options.nodes_lost, among=run.clusters
        )
        capture = comparable(capture, twin)
        found = timelines(capture, twin.running, options.peak_quantile)
        observation = cls(twin, capture, found, options, end.timestamp() if end else None)
        observation._warn()
        return observation

    @cached_property
    def today(self) -> Capture:
        return today(self.capture)

    def host_peaks(self, metric: str) -> dict[str, float]:
        return host_peaks(self.today, metric, self.options.peak_quantile)

    def _warn(self) -> None:
        running, warn = self.twin.running, self.capture.warn
        for hosts in sorted({line.hosts for line in self.timelines.values()} - {0, running}):
            labels = "; ".join(METRICS[m].label for m, line in self.timelines.items() if line.hosts == hosts)
            if hosts < running:
                warn(f"{hosts} of {running} hosts stand for all of them in: {labels}.")
            else:
                warn(f"{hosts} hosts reported, but the design has {running} running, in: {labels}.")
        spans = [line.times[-1] - line.times[0] if len(line.times) else 0 for line in self.timelines.values()]
        if spans and max(spans) < 0.9 * DAY_S:
            warn("The capture covers less than a day, so it may have missed the peak.")
        for source in self.capture.sources:
            if self.end_s and source.end and source.end.timestamp() < self.end_s - TODAY_S:
                warn(
                    f"{source.name} ends over a week before the newest capture. It counts as today's, except "
                    "where a newer capture has the same figure of the same host."
                )
        if stale := [
            METRICS[metric].label
            for metric, line in self.timelines.items()
            if self.end_s and len(line.times) and line.times[-1] < self.end_s - TODAY_S
        ]:
            verb = "were" if len(stale) > 1 else "was"
            warn(f"{'; '.join(stale)} {verb} last seen over a week before the capture's end.")
