"""The servers, memory, drives and ports that can be built, and that a request allows."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import product
from typing import TypeVar

from sizer.judge.designs import compatibility, wiring
from sizer.judge.designs.build import NO_DRIVES, Drives, Memory, Server
from sizer.judge.designs.wiring import Attachment, Ports
from sizer.judge.request import allowed
from sizer.judge.request.problem import Problem
from sizer.model.catalog.contents import Catalog
from sizer.model.catalog.parts import Part
from sizer.model.catalog.platform import Platform
from sizer.model.request.sizing import SizingRequest

AnyPart = TypeVar("AnyPart", bound=Part)


def allowed_parts(problem: Problem, kind: Sequence[AnyPart], name: str) -> list[AnyPart]:
    return _by_sku(part for part in kind if not allowed.part_refusal(part, kind, name, problem.request))


def _by_sku(parts: Iterable[AnyPart]) -> list[AnyPart]:
    return sorted(parts, key=lambda part: part.sku)


def _counts(problem: Problem, name: str, low: int, high: int) -> list[int]:
    return [
        count for count in range(low, high + 1) if not allowed.count_refusal(name, count, problem.request)
    ]


def all_servers(catalog: Catalog, with_gpus: bool) -> Iterator[Server]:
    cpus, gpus = _by_sku(catalog.cpus), _by_sku(catalog.gpus)
    for chassis in _by_sku(catalog.chassis):
        cards = product(gpus, range(1, chassis.gpu_slots + 1)) if with_gpus else [(None, 0)]
        fitting = [card for card in cards if not compatibility.gpu_misfit(chassis, *card)]
        for cpu, sockets in product(cpus, range(1, chassis.max_sockets + 1)) if fitting else ():
            if not compatibility.cpu_misfit(chassis, cpu, sockets):
                yield from (Server(chassis, cpu, sockets, *card) for card in fitting)


def allowed_servers(problem: Problem, platform: Platform) -> Callable[[Server], bool]:
    catalog, request = problem.catalog, problem.request
    cpus = {cpu.sku for cpu in allowed_parts(problem, catalog.cpus, "cpu")}
    gpus = {gpu.sku for gpu in allowed_parts(problem, catalog.gpus, "gpu")}
    certified = "certified_hardware" in problem.followed
    chassis = {
        each.sku
        for each in allowed_parts(problem, catalog.chassis, "chassis")
        if (compatibility.is_certified(each, platform) or not certified)
        and not compatibility.platform_misfit(each, platform)
    }

    def allows(server: Server) -> bool:
        if server.gpu and (
            server.gpu.sku not in gpus or allowed.count_refusal("gpu_count", server.gpu_count, request)
        ):
            return False
        named = server.chassis.sku in chassis and server.cpu.sku in cpus
        return named and not allowed.count_refusal("sockets", server.sockets, request)

    return allows


def allowed_memories(problem: Problem, dimm_counts: Iterable[int]) -> list[Memory]:
    counts = sorted(n for n in dimm_counts if not allowed.count_refusal("dimm_count", n, problem.request))
    return [
        Memory(dimm, count)
        for dimm in allowed_parts(problem, problem.catalog.dimms, "dimm")
        for count in counts
    ]


def allowed_drives(problem: Problem, platform: Platform) -> Iterator[Drives]:
    if platform.on_array:
        yield NO_DRIVES
        return
    catalog = problem.catalog
    bays = max((chassis.small_bays + chassis.large_bays for chassis in catalog.chassis), default=0)
    caches = allowed_parts(problem, catalog.drives, "cache_drive")
    for drive in allowed_parts(problem, catalog.drives, "drive"):
        layout = compatibility.layout_of(platform, drive)
        if layout is None or (layout.cache is None and allowed.uncached_refusal(problem.request)):
            continue
        rule = layout.cache
        fronts = (
            list(
                product(
                    [x for x in caches if not compatibility.cache_drive_misfit(rule, x)],
                    _counts(problem, "cache_drive_count", rule.min_drives, rule.max_drives),
                )
            )
            if rule
            else [(None, 0)]
        )
        for count, front in product(_counts(problem, "drive_count", 1, min(layout.max_drives, bays)), fronts):
            if count + front[1] <= bays and not compatibility.layout_misfit(layout, drive, count, *front):
                yield Drives(layout, drive, count, *front)


def allowed_ports(problem: Problem, platform: Platform, attachment: Attachment) -> Iterator[Ports]:
    catalog, request = problem.catalog, problem.request
    slots = max((chassis.nic_slots for chassis in catalog.chassis), default=0)
    nics, switches = (
        allowed_parts(problem, catalog.nics, "nic"),
        allowed_parts(problem, catalog.switches, "switch"),
    )
    separate = "management_network" in problem.followed
    management = wiring.management_ports(catalog, platform) * separate
    asked = wiring.asks_for_switchless(request)
    for nic, count in product(nics, _counts(problem, "nic_count", 1, slots)):
        options = list(wiring.switched(nic, count, switches, request, management, attachment))
        if asked or may_be_tiny(request):
            options.append(wiring.switchless(nic, count, catalog, request, platform, asked=asked))
        for option in options:
            crowded = separate and wiring.crowds_storage(platform, option)
            if not (crowded or option.misfit() or wiring.wiring_refusal(option, request)):
                yield option


def may_be_tiny(request: SizingRequest) -> bool:
    """Whether a cluster of one or two nodes could have a quorum."""
    return request.tolerate.witness or not request.tolerate.nodes
