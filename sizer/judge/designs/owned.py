"""An installed host as a node: its speed, its power, and what it costs to keep."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from sizer.judge.designs import compatibility
from sizer.judge.designs.wiring import Ports
from sizer.judge.request.owned import cpu_name
from sizer.judge.request.problem import Problem
from sizer.model.catalog.contents import Catalog, Generation
from sizer.model.catalog.cpu_speed import CoreSpeed, CpuSpeeds
from sizer.model.catalog.parts import Drive
from sizer.model.catalog.platform import Platform
from sizer.model.request.reuse import OwnedHosts
from sizer.model.results.cost import BomLine, Category
from sizer.model.units import from_cents
from sizer.physics.node import Compute
from sizer.pricing.bom import Purchase
from sizer.pricing.upkeep import LEAST_REMAINING_YEARS, upkeep

_TDP_W_PER_CORE = 8
# Of a stated peak, the most that is taken to vary with the load.
_MOST_CPU_SHARE = 0.6


class NewServer(NamedTuple):
    """The chassis, CPUs and memory of a server in the catalog."""

    price: Decimal
    cores: int
    memory_gib: int
    fixed_w: float
    description: str
    vendor: str
    """Of its CPUs."""
    sockets: int
    rack_units: int

    def covers(self, cores: int, memory_gib: float) -> bool:
        # An export gives a little less memory than is fitted.
        return self.cores >= cores and self.memory_gib >= 0.99 * memory_gib


@dataclass(frozen=True, eq=False)
class OwnedKind:
    hosts: OwnedHosts
    speed: CoreSpeed
    generation: Generation | None
    drive: Drive | None
    like: NewServer
    """The cheapest with at least its cores and memory. Estimates of its costs and power rest on that."""
    remaining_years: float
    cpu_w: float
    fixed_w: float
    replacement_price: Decimal
    support_cents: int
    """For one host over the term, as is the next."""
    replacement_cents: int

    @property
    def vendor(self) -> str:
        """VMs migrate only between CPUs of one vendor. A CPU whose vendor is not known stays by itself."""
        return (self.generation and self.generation.vendor) or self.hosts.cpu_model

    @property
    def rack_units(self) -> int:
        return self.hosts.rack_units or 2

    @property
    def compute(self) -> Compute:
        return Compute(cores=self.hosts.cores, core_score=self.speed.score, numa_nodes=self.hosts.sockets)

    def adapters(self, ports: Ports, catalog: Catalog) -> list[Purchase]:
        """What one host needs bought to join a cluster with these ports."""
        hosts, fibre = self.hosts, ports.fibre(catalog)
        has_ports = (hosts.port_gbps or 0) >= ports.nic.port_gbps and hosts.data_ports >= ports.port_count
        if hosts.fibre_channel:
            fibre = fibre[1:] if ports.wiring.attachment.buys_fabric else []
        return [*([] if has_ports else ports.ethernet(catalog)), *fibre]

    def departures(self, platform: Platform) -> Iterator[str]:
        """Why the platform's vendor may not support these hosts."""
        name = self.hosts.name
        if self.generation and self.generation.name in platform.unsupported_cpus:
            yield f"{platform.id} no longer supports {self.generation.name} CPUs, as in {name}."
        if platform.certifies_hardware and platform.id not in self.hosts.certified_for:
            yield (
                f"The hosts {name!r} are not known to be on the list of certified servers for {platform.id}."
            )

    def lines(self, count: int, years: int) -> Iterator[BomLine]:
        hosts = self.hosts

        def line(kind: str, words: str, category: Category, cents: int, *, given: bool) -> BomLine:
            return BomLine(
                sku=f"{hosts.name}-{kind}",
                description=words,
                kind=kind,
                category=category,
                quantity=count,
                unit_price=from_cents(cents),
                total=from_cents(cents * count),
                capex=False,
                term_years=years if cents else None,
                price_source="reuse.hosts"
                if given
                else f"An estimate, from the price of {self.like.description}",
                price_verified=given,
            )

        what = f"{hosts.sockets} x {hosts.cpu_model}, {hosts.memory_gib:,.0f} GiB"
        yield line("reused", f"Installed host: {what}", "hardware", 0, given=True)
        if self.support_cents:
            words = f"Support for an installed host of {hosts.name}, over the term"
            yield line(
                "support", words, "support", self.support_cents, given=hosts.support_per_year is not None
            )
        if self.replacement_cents:
            words = (
                f"Provision to replace a host of {hosts.name} after {self.remaining_years:g} years: "
                f"{years - self.remaining_years:g} of the {years} years of a new one"
            )
            yield line("provision", words, "hardware", self.replacement_cents, given=False)


class Kept(NamedTuple):
    kind: OwnedKind
    nodes: int


def owned_kinds(problem: Problem) -> dict[str, OwnedKind]:
    """By name. Take it through `Problem.once`."""
    if not problem.request.reuse.hosts:
        return {}
    servers, speeds = new_servers(problem), CpuSpeeds(problem.catalog)
    return {hosts.name: _kind(problem, hosts, servers, speeds) for hosts in problem.request.reuse.hosts}


def new_servers(problem: Problem) -> list[NewServer]:
    """All that can be built, the cheapest first."""
    return _sorted_servers(_SameCatalog(id(problem.catalog), problem.catalog))


@dataclass(frozen=True)
class _SameCatalog:
    """Hashing a catalog would take too long. This holds it, so that its id cannot be reused."""

    identity: int
    catalog: Catalog = field(compare=False)


@lru_cache(maxsize=4)
def _sorted_servers(key: _SameCatalog) -> list[NewServer]:
    return sorted(_new_servers(key.catalog))


def full_load_w(cores: int, generation: Generation | None) -> float:
    return cores * ((generation and generation.tdp_w_per_core) or _TDP_W_PER_CORE)


def _new_servers(catalog: Catalog) -> Iterator[NewServer]:
    edge = catalog.practice.edge_servers if catalog.practice else ()
    for chassis, cpu, sockets in product(catalog.chassis, catalog.cpus, (1, 2, 4)):
        if (
            chassis.sku in edge
            or chassis.retired
            or cpu.retired
            or compatibility.cpu_misfit(chassis, cpu, sockets)
        ):
            continue
        for dimm, dimms in product(catalog.dimms, compatibility.dimm_counts(chassis, cpu, sockets)):
            price = chassis.price.amount + sockets * cpu.price.amount + dimms * dimm.price.amount
            gib, fixed_w = dimms * dimm.capacity_gib, chassis.idle_w + dimms * dimm.power_w
            if not (dimm.retired or compatibility.memory_misfit(chassis, gib)):
                yield NewServer(
                    price,
                    sockets * cpu.cores,
                    gib,
                    fixed_w,
                    f"a {chassis.sku} with {sockets} x {cpu.sku} and {gib:,} GiB",
                    cpu.vendor,
                    sockets,
                    chassis.rack_units,
                )


def _kind(problem: Problem, hosts: OwnedHosts, servers: list[NewServer], speeds: CpuSpeeds) -> OwnedKind:
    catalog, rates, name = problem.catalog, problem.rates, cpu_name(hosts, problem.catalog)
    speed = (
        CoreSpeed(hosts.cpu_core_score, estimated=False) if hosts.cpu_core_score else speeds.of_model(name)
    )
    if speed is None:
        raise ValueError("the request was not checked")
    generation = speeds.generation_of(name)
    like = next((x for x in servers if x.covers(hosts.cores, hosts.memory_gib)), servers[-1])
    drive, drives = next((x for x in catalog.drives if x.sku == hosts.drive), None), hosts.drive_count or 0
    price = hosts.replacement_price
    if price is None:
        price = like.price + (drive.price.amount * drives if drive else 0)

    remaining = hosts.remaining_years
    if remaining is None:
        retires = ((generation and generation.launched) or 0) + problem.planning.host_life_years
        remaining = max(retires - catalog.price_date.year, LEAST_REMAINING_YEARS)
    costs = upkeep(price, remaining, hosts.support_per_year, rates)

    cpu_w = full_load_w(hosts.cores, generation)
    fixed_w = like.fixed_w + (drive.power_w * drives if drive else 0)
    if hosts.peak_w:
        cpu_w = min(cpu_w, _MOST_CPU_SHARE * hosts.peak_w)
        fixed_w = hosts.peak_w - cpu_w
    return OwnedKind(
        hosts,
        speed,
        generation,
        drive,
        like,
        remaining,
        cpu_w,
        fixed_w,
        price,
        *costs,
    )
