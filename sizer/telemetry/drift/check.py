"""Observed against predicted; the envelope; and whether the cluster would still survive its failure."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence

from sizer.judge.designs.deployment import Deployment
from sizer.judge.designs.report import cluster_report
from sizer.judge.findings import amount, is_undecided
from sizer.judge.verdict import verdict_of
from sizer.model.catalog.platform import ON_ARRAY
from sizer.model.results.cluster import Cluster
from sizer.model.telemetry.captures import RedFlag
from sizer.model.telemetry.drift import DriftResult, Point, ResourceDrift, Trend
from sizer.telemetry.drift.breaches import breaches_of, diagnosis_of
from sizer.telemetry.drift.envelope import standing
from sizer.telemetry.drift.fitting import Fit, as_measured, fit
from sizer.telemetry.drift.observation import Observation
from sizer.telemetry.drift.timeline import COMPARED, LATENCIES, Timeline
from sizer.telemetry.drift.trend import trend
from sizer.telemetry.drift.twin import FACTORS, Twin, gauge, holds_without
from sizer.telemetry.drift.wear import could_shrink, wear_flags
from sizer.telemetry.series import METRICS, moment, rounded

HISTORY_POINTS = 120
_ESSENTIAL = {"cpu_utilization": "CPU use", "memory_utilization": "memory use"}
_DEMAND = tuple(metric for metric in FACTORS if metric != "guest_cpu_utilization")
_ALWAYS_LISTED = (*_DEMAND, "storage_p99_ms")


def check_drift(seen: Observation) -> DriftResult:
    twin, fitted = seen.twin, fit(seen.twin, seen.timelines)
    deployment = twin.deployment(fitted.demand, twin.build(fitted.measured))
    report = cluster_report(deployment, twin.name)
    resources, diagnosis = tuple(_resources(seen)), diagnosis_of(seen, deployment.judgement)
    breaches = list(breaches_of(seen, deployment, diagnosis))
    now = standing(seen, deployment, report.states, breaches, complete=not _unseen(_ESSENTIAL, fitted))
    survives, detail = _survival(seen, fitted, deployment, report, now.causes, now.nodes_lost)
    # A cluster that only waits for a lost node to come back is not too small.
    fails = survives is False and bool(breaches or deployment.judgement.failures)
    worn = list(wear_flags(now.states, deployment.problem.planning.term_years))
    flags = [*now.causes, *_headroom_flags(deployment), *diagnosis.findings, *worn, *_drift_flags(resources)]
    spare = report.verdict == "over_sized" and could_shrink(deployment)
    findings = sorted(dict.fromkeys(flags), key=lambda flag: flag.severity != "critical")
    return DriftResult(
        cluster=twin.name,
        envelope=now.envelope,
        nodes_lost=now.nodes_lost,
        survives=survives,
        verdict=verdict_of(fails=fails, known=bool(survives), has_spare_nodes=spare),
        detail=" ".join((detail, *(flag.detail for flag in worn))),
        resources=resources,
        demand=fitted.demand,
        measured=fitted.measured,
        states=now.states,
        trend=_trend(seen, deployment, survives, fails),
        findings=tuple(findings),
        needs=diagnosis.needs,
        sources=diagnosis.sources,
        warnings=tuple(seen.capture.warnings),
    )


def _resources(seen: Observation) -> Iterator[ResourceDrift]:
    planned = seen.twin.as_captured(seen.twin.demand(), seen.twin.build())
    for metric in COMPARED:
        line, predicted = seen.timelines.get(metric), seen.twin.gauge(metric, planned)
        if line is None and metric not in _ALWAYS_LISTED:
            continue
        entry = ResourceDrift(
            metric=metric,
            label=METRICS[metric].label,
            unit=METRICS[metric].unit,
            status="not_observed",
            observed=None,
            predicted=rounded(predicted) if math.isfinite(predicted) else None,
            ratio=None,
        )
        yield (
            entry.model_copy(update=_compared(line, predicted, seen) | _busiest(metric, seen))
            if line
            else entry
        )


def _busiest(metric: str, seen: Observation) -> dict[str, object]:
    peaks = seen.host_peaks(metric)
    if len(peaks) < 2 or METRICS[metric].across_hosts == "sum":
        return {}
    host = max(peaks, key=peaks.__getitem__)
    return {"busiest_host": host, "busiest_observed": rounded(peaks[host])}


def _compared(line: Timeline, predicted: float, seen: Observation) -> dict[str, object]:
    tolerance = seen.options.tolerance
    history: tuple[Point, ...] = ()
    above, below = line.peak > predicted * (1 + tolerance), line.peak < predicted * (1 - tolerance)
    if len(line.times):
        period_s = (line.times[-1] - line.times[0]) / (HISTORY_POINTS - 1) or 1
        ends, peaks, _ = line.periods(period_s, seen.options.peak_quantile)
        history = tuple(
            Point(time=moment(round(t)), value=rounded(v)) for t, v in zip(ends, peaks, strict=True)
        )
    status = "above" if above else "below" if below else "as_predicted"
    return {
        "status": "not_predicted"
        if math.isinf(predicted) and seen.twin.design.scheme == ON_ARRAY
        else status,
        "observed": rounded(line.peak),
        "ratio": rounded(line.peak / predicted) if 0 < predicted < math.inf else None,
        "hosts": line.hosts,
        "samples": line.samples,
        "history": history,
    }


def _survival(
    seen: Observation,
    fitted: Fit,
    deployment: Deployment,
    report: Cluster,
    causes: Sequence[RedFlag],
    lost: int,
) -> tuple[bool | None, str]:
    tolerated = deployment.problem.request.tolerate.nodes
    if causes:
        return False, f"It is in collapse already. {causes[0].detail}"
    if deployment.judgement.failures:
        undecided = is_undecided(deployment.judgement.failures)
        start = "Its survival is undecided." if undecided else "It would not survive at today's load."
        return None if undecided else False, f"{start} {deployment.judgement.failures[0].detail}"
    if lost and not holds_without(deployment.judgement, lost):
        return False, f"With {lost} of its nodes down, it would not survive the loss of {tolerated} more."
    if doubt := next(_doubts(seen, fitted, deployment), None):
        return None, f"The data cannot tell whether it would survive. {doubt}"
    detail = f"It would survive its tolerated failure at today's load. Tightest: {report.headroom[0].detail}"
    if unseen := [METRICS[metric].label for metric in _unseen(_DEMAND, fitted)]:
        detail += f" Not observed, and so taken as planned: {'; '.join(unseen)}."
    if unrated := _unrated(seen.twin):
        detail += f" Not assessed, as the run does not give it: {unrated}."
    return True, detail


def _unrated(twin: Twin) -> str:
    if twin.design.scheme != ON_ARRAY:
        return ""
    arrays = (array for array in twin.problem.request.arrays if array.name in twin.design.arrays)
    lacking = ((a.name, [x for x in ("iops", "mb_s", "latency_ms") if getattr(a, x) is None]) for a in arrays)
    if not twin.design.arrays:
        return "the array"
    return "; ".join(f"{', '.join(fields)} of {name}" for name, fields in lacking if fields)


def _unseen(metrics: Iterable[str], fitted: Fit) -> list[str]:
    return [metric for metric in metrics if getattr(fitted.demand, FACTORS[metric]) is None]


def _doubts(seen: Observation, fitted: Fit, deployment: Deployment) -> Iterator[str]:
    if missing := _unseen(_ESSENTIAL, fitted):
        yield f"It lacks {' and '.join(f'{_ESSENTIAL[metric]} ({metric})' for metric in missing)}."
    twin = seen.twin
    for metric, line in seen.timelines.items():
        if metric in FACTORS and line.peak > 1.05 * twin.explained(metric, deployment):
            yield (
                f"DR copies that are switched off do not explain the observed {metric}. Other VMs run here, "
                "or the site has failed over."
                if twin.holds_only_copies
                else f"No load on the run's workloads explains the observed {metric}; size again with some."
            )
    # Slow I/O is put down to drives and path. Were it spread over all stages, a failure would add more.
    cpu_times = {path: after for path, (_, after) in fitted.times_ms.items() if path[2].endswith("cpu_ms")}
    stock = twin.deployment(fitted.demand, twin.build(as_measured(cpu_times)))
    now = twin.as_captured(stock.demand, stock.build)
    slower = max(
        (seen.timelines[m].peak / gauge(m, now) for m in LATENCIES if m in seen.timelines), default=0
    )
    conditions = deployment.problem.policy.conditions
    worst_ms = slower * max(gauge("storage_p99_ms", stock.judgement.state(state)) for state in conditions)
    if slower > 1 and worst_ms > deployment.problem.planning.storage_p99_ms:
        yield (
            f"I/O takes {slower:.2f} times as long as modelled. If the drives are the cause it holds; if "
            f"every stage is that slow, P99 reaches {worst_ms:.3g} ms after the failure. Test the drives."
        )


def _headroom_flags(deployment: Deployment) -> Iterator[RedFlag]:
    for failure in deployment.judgement.failures:
        yield RedFlag(
            rule="headroom_gone",
            severity="warning" if failure.rule == "packing_undecided" else "critical",
            detail=f"Predicted at today's load: {failure.detail}",
            # A sizing's remedy for latency is another SLO or platform, which a running cluster cannot use.
            remedy=failure.remedy
            if failure.remedy and failure.rule != "storage_p99"
            else "Calibrate the run, and size again.",
            observed=failure.needed,
            threshold=failure.limit,
            unit=failure.unit,
            subject=failure.rule,
        )


def _drift_flags(resources: tuple[ResourceDrift, ...]) -> Iterator[RedFlag]:
    for each in resources:
        if each.status == "above" and each.observed is not None and each.predicted is not None:
            yield RedFlag(
                rule="above_prediction",
                severity="warning",
                detail=f"{each.label} peaks at {amount(each.observed, each.unit)}; the run predicts "
                f"{amount(each.predicted, each.unit)}.",
                remedy="Calibrate the run, and size again.",
                observed=each.observed,
                threshold=each.predicted,
                unit=each.unit,
                subject=each.metric,
            )


def _trend(seen: Observation, deployment: Deployment, survives: bool | None, fails: bool) -> Trend:
    if survives is None:
        return Trend(status="unknown", detail="There is no trend while survival at today's load is unknown.")
    if fails:
        return Trend(status="already_gone", detail="The room for the tolerated failure is gone already.")

    def holds(peaks: Mapping[str, float]) -> bool:
        return seen.twin.deployment(
            seen.twin.explain(peaks, deployment.build), deployment.build
        ).judgement.holds()

    return trend(seen.timelines, seen.options.peak_quantile, holds)
