"""Fills a request's blanks from the catalog, checks its names, and lists what was assumed."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from pydantic import ValidationError

from sizer.judge.quoted.notes import idle_warnings
from sizer.judge.quoted.offers import QuotedOffer, offers_of
from sizer.judge.request.assumptions import default_assumptions
from sizer.judge.request.dr import check_dr, dr_warnings, originals, with_copies
from sizer.judge.request.measured import measured_assumptions, with_measured
from sizer.judge.request.names import check_names, usual_platforms
from sizer.judge.request.owned import check_owned, owned_warnings
from sizer.judge.request.practice import rules_that_apply, rules_to_follow
from sizer.judge.request.prices import price_assumptions, with_prices
from sizer.judge.request.problem import Problem
from sizer.judge.request.sites import check_sites, vm_counts
from sizer.model.base import Model
from sizer.model.catalog.contents import Catalog
from sizer.model.catalog.planning import Planning
from sizer.model.errors import ErrorCollector, FieldError, InvalidInputError
from sizer.model.quotes.quote import Quote
from sizer.model.request.sections import ClassOverrides
from sizer.model.request.sizing import PLANNING_SECTIONS, SizingRequest
from sizer.model.request.workload import Workload
from sizer.model.results.findings import Assumption
from sizer.model.results.records import now
from sizer.model.validation import field_errors

_FROM_CLASS = ("read_share", "io_size_kib", "cpu_utilization", "network_mbps", "memory_reserved_share")


def resolve(
    request: SizingRequest,
    catalog: Catalog,
    imported: Sequence[Workload] = (),
    notes: Sequence[Assumption] = (),
    warnings: Sequence[str] = (),
    quotes: Sequence[Quote] = (),
) -> Problem:
    """`imported` are an inventory's workloads, and `notes` what was assumed in reading them."""
    given = (*request.workloads, *imported)
    with ErrorCollector() as errors:
        if not any(workload.running for workload in given):
            errors.add(
                "workloads",
                "There is no running VM to size. Add workloads, "
                "or bring excluded ones in with inventory.include.",
            )
        pin = request.parts.pin
        if (pin.gpu or pin.gpu_count) and not any(workload.gpus for workload in given):
            field = "parts.pin.gpu" if pin.gpu else "parts.pin.gpu_count"
            errors.add(field, "GPUs are fitted only for workloads with gpus, and none has any.")
        with errors.catch():
            check_sites(request, given)
        with errors.catch():
            check_dr(request, given)
            check_owned(request, catalog, given)
        rates = request.economics
        if (
            rates.support_level == "round_the_clock"
            and rates.round_the_clock_share is None
            and not catalog.planning.round_the_clock_share
        ):
            errors.add(
                "economics.round_the_clock_share",
                "The catalog has no price for round-the-clock support, so give one.",
            )
        check_names(request, catalog, imported)
    catalog = with_prices(with_measured(catalog, request.measured), request.prices)
    notes = (*notes, *measured_assumptions(request.measured), *price_assumptions(request.prices))
    planning = request.planning(catalog.planning)
    reference_score = catalog.core_scores()[planning.reference_cpu]
    defaulted: dict[tuple[str, str], int] = defaultdict(int)
    counted = list(zip(given, vm_counts(request, given).tolist(), strict=True))
    workloads = _filled(counted, planning, reference_score, defaulted)

    update: dict[str, Any] = {name: _section(getattr(request, name), planning) for name in PLANNING_SECTIONS}
    classes = sorted({workload.workload_class for workload in given})
    update["classes"] = request.classes | {
        name: ClassOverrides(**dict(planning.classes[name])) for name in classes
    }
    update["workloads"] = workloads[: len(request.workloads)]
    update["platforms"] = tuple(
        dict.fromkeys(request.platforms or (p.id for p in usual_platforms(request, catalog)))
    )
    update["catalog_version"] = catalog.version or None
    # Surviving a site is the point of stretching, and a backup must not break the SLO.
    implied = {"site_loss": request.topology.stretched, "backup_window": request.backup is not None}
    if unnamed := [
        name for name, wanted in implied.items() if wanted and name not in request.scenario_events()
    ]:
        update["scenarios"] = request.scenarios.model_copy(
            update={"survive": (*request.scenarios.survive, *unnamed)}
        )
    update["practice"] = (request.practice or "recommended") if catalog.practice else "supported"
    if request.practice == "recommended" and catalog.practice is None:
        warnings = (*warnings, "This catalog holds no recommended practice, so none was applied.")
    practice = rules_that_apply(request, catalog, counted)
    platforms = [platform for platform in catalog.platforms if platform.id in update["platforms"]]
    resolved, quoted = request.model_copy(update=update), list[QuotedOffer]()
    with ErrorCollector() as errors:
        for index, quote in enumerate(quotes):
            with errors.catch(f"quote_ids[{index}]"):
                quoted += offers_of(quote, resolved, catalog, given, now().date())
    warnings = (
        *warnings,
        *idle_warnings(quotes, quoted),
        *dr_warnings(request, given),
        *owned_warnings(request, platforms, given),
        *_tier_warnings(request, catalog),
    )
    return Problem(
        resolved,
        catalog,
        planning,
        with_copies(request, catalog, [(w, count) for w, (_, count) in zip(workloads, counted, strict=True)]),
        (*notes, *default_assumptions(request, planning, workloads, defaulted)),
        planning.term_years,
        tuple(dict.fromkeys(warnings)),
        practice,
        rules_to_follow(request, catalog, practice),
        # Beside hyperconverged nodes and priced arrays, an array at no price would win unfairly.
        open_arrays=not request.arrays or all(platform.on_array for platform in platforms),
        quotes=tuple(quotes),
        quoted=tuple(quoted),
    )


def _tier_warnings(request: SizingRequest, catalog: Catalog) -> Iterator[str]:
    asked = request.cold_schemes or any(w.running and w.tier == "cold" for w in request.workloads)
    if asked and not any(scheme.cold_from_nodes for p in catalog.platforms for scheme in p.schemes):
        yield "This catalog has no scheme for a cold tier, so all data is under one scheme."


def changed(problem: Problem, changes: Mapping[str, Any]) -> Problem:
    """The same estate under a request with other values at these dotted paths."""
    request = with_changes(problem.request, changes)
    imported = originals(problem.workloads[len(problem.request.workloads) :])
    return resolve(request, problem.catalog, imported, warnings=problem.warnings, quotes=problem.quotes)


def with_changes(request: SizingRequest, changes: Mapping[str, Any]) -> SizingRequest:
    """A path may step into a list by index, as in `workloads.0.count`."""
    data = request.model_dump(mode="json", exclude_unset=True)
    for path, value in changes.items():
        *parents, last = path.split(".")
        try:
            inner: Any = data
            for name in parents:
                inner = inner[int(name)] if isinstance(inner, list) else inner.setdefault(name, {})
            inner[int(last) if isinstance(inner, list) else last] = value
        except (AttributeError, IndexError, TypeError, ValueError):
            unknown = FieldError(path, "The request has no such field.", "extra_forbidden")
            raise InvalidInputError.of([unknown]) from None
    try:
        return SizingRequest.model_validate(data)
    except ValidationError as error:
        raise InvalidInputError.of(field_errors(error.errors(), data)) from None


def _section(section: Model, planning: Planning) -> Model:
    blanks = (name for name, value in section if value is None and name in Planning.model_fields)
    return section.model_copy(update={name: getattr(planning, name) for name in blanks})


def _filled(
    counted: Sequence[tuple[Workload, int]],
    planning: Planning,
    reference_score: float,
    defaulted: dict[tuple[str, str], int],
) -> tuple[Workload, ...]:
    """Counts the running VMs that take each default, by class and field."""
    by_class = {
        name: {field: getattr(base, field) for field in _FROM_CLASS}
        for name, base in planning.classes.items()
    }
    filled, takers = [], Counter[tuple[str, ...]]()
    for workload, count in counted:
        given, name = vars(workload), workload.workload_class
        update = {field: value for field, value in by_class[name].items() if given[field] is None}
        if given["iops"] is None:
            base = planning.classes[name]
            update["iops"] = min(max(base.min_iops, base.iops_per_gib * workload.storage_gib), 1e9)
        if given["cpu_core_score"] is None:
            update["cpu_core_score"] = reference_score
        if "workload_class" not in workload.model_fields_set:
            update["workload_class"] = name
        if workload.running:
            takers[name, *update] += count
        update["storage_tier"] = workload.tier
        filled.append(workload.model_copy(update=update))
    for (class_name, *fields), count in takers.items():
        for field in fields:
            defaulted[class_name, field] += count
    return tuple(filled)
