"""Works out the overview of a run, which takes all of its VMs."""

from collections.abc import Callable, Sequence

from sizer.exports.run_report import MOST_IN_FULL
from sizer.judge.orders.order import Order
from sizer.judge.request.problem import Problem
from sizer.model.errors import InvalidInputError
from sizer.model.request.design import Design, HostPlacement, Placement
from sizer.model.request.sizing import SizingRequest
from sizer.model.results.outcome import Outcome
from sizer.model.results.overview import Behaviour, HostLoad, Overview
from sizer.studies.load_curve import behaviour_of
from sizer.studies.repeats import repeated


def overview_of(
    request: SizingRequest,
    outcome: Outcome,
    problem: Callable[[], Problem],
    placement: Callable[[], Placement],
) -> Overview:
    """The last two are large, so each is fetched only if it is needed, and let go after its use."""
    shown = {group.cluster.name: group.cluster.design for group in repeated(outcome.clusters)[:MOST_IN_FULL]}
    placed = (each for each in (placement().clusters if shown else ()) if each.name in shown)
    return Overview(
        request=request.model_copy(update={"workloads": request.workloads[:1]}),
        outcome=_without_vms(outcome),
        hosts={each.name: tuple(map(_load, each.hosts)) for each in placed},
        behaviours=_behaviours(problem, list(shown.values())) if shown else (),
    )


def _behaviours(problem: Callable[[], Problem], designs: Sequence[Design]) -> tuple[Behaviour, ...]:
    try:
        order = Order.of(problem(), designs)
    except InvalidInputError:
        # Today's limits may refuse an old request. Its stored figures still make a report.
        return ()
    return tuple(map(behaviour_of, order.deployments[: len(designs)]))


def _without_vms(outcome: Outcome) -> Outcome:
    clusters = tuple(
        each.model_copy(update={"design": each.design.model_copy(update={"workloads": None})})
        for each in outcome.clusters
    )
    alternatives = tuple(each.model_copy(update={"designs": ()}) for each in outcome.alternatives)
    fields = {name: getattr(outcome, name) for name in Outcome.model_fields}
    return Outcome(**fields | {"clusters": clusters, "alternatives": alternatives})


def _load(host: HostPlacement) -> HostLoad:
    return HostLoad(
        name=host.name,
        vms=len(host.vms),
        vcpus=sum(vm.vcpus for vm in host.vms),
        memory_gib=sum(vm.memory_gib for vm in host.vms),
    )
