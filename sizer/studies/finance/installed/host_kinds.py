"""Hosts of which only CPU and memory are known, priced as a like host from the catalog."""

import math
from dataclasses import dataclass

from sizer.judge.designs.build import BOOT_DRIVES, fitting
from sizer.judge.designs.owned import NewServer, full_load_w, new_servers
from sizer.judge.request.problem import Problem
from sizer.model.catalog.contents import Generation
from sizer.model.catalog.cpu_speed import CpuSpeeds
from sizer.model.catalog.parts import Part, Price
from sizer.model.catalog.platform import Platform
from sizer.model.inventory import HostStorage
from sizer.model.studies.finance_request import Estate, HostGroup
from sizer.model.units import rounded
from sizer.physics.node import NO_DRIVES, Node, Storage, controller_tax


@dataclass(frozen=True)
class HostPrice:
    """What one host costs to own, and what its licences count."""

    part: Part
    cores_per_socket: int
    idle_w: float
    cpu_w: float
    """More, at full load."""
    rack_units: int
    estimated: bool


@dataclass(frozen=True)
class HostKind:
    sockets: int
    cores: int | None
    memory_gib: float | None
    core_score: float
    price: HostPrice | None
    """None where its size is not known."""
    vendor: str | None = None
    """Of its CPUs."""

    def node(self, platform: Platform, storage: HostStorage | None) -> Node:
        """A hyperconverged host runs at least the storage controller of the platform's smallest node."""
        drives = NO_DRIVES
        if storage == "hyperconverged":
            cores, gib = controller_tax(platform, platform.layouts[0].min_drives)
            drives = Storage.unknown(tax_cores=cores, tax_gib=gib)
        return Node.partly_known(
            cores=self.cores,
            core_score=self.core_score,
            sockets=self.sockets,
            memory_gib=self.memory_gib,
            storage=drives,
        )


def host_kind(group: HostGroup, core_score: float, problem: Problem, estate: Estate) -> HostKind:
    stated = {"price": estate.host_price, "watts": estate.host_watts}
    group = group.model_copy(
        update={name: value for name, value in stated.items() if getattr(group, name) is None}
    )
    generation = problem.once(_speeds).generation_of(group.cpu_model or "")
    price = _like_host(group, generation, problem)
    return HostKind(
        group.sockets,
        group.cores,
        group.memory_gib,
        core_score,
        price,
        generation.vendor if generation else None,
    )


def _speeds(problem: Problem) -> CpuSpeeds:
    return CpuSpeeds(problem.catalog)


def _like_server(group: HostGroup, vendor: str | None, problem: Problem) -> NewServer:
    """With its make of CPU and its sockets, where the catalog builds such a server that is large enough."""
    servers = new_servers(problem)
    enough = [server for server in servers if server.covers(group.cores, group.memory_gib)]
    return min(
        enough,
        key=lambda server: (vendor not in (None, server.vendor), server.sockets != group.sockets),
        default=servers[-1],
    )


def _like_host(group: HostGroup, generation: Generation | None, problem: Problem) -> HostPrice:
    catalog, like = problem.catalog, _like_server(group, generation.vendor if generation else None, problem)
    nic = min(catalog.nics, key=lambda each: (each.price.amount, each.sku))
    boot = fitting(catalog, "boot_drive")
    like_price = like.price + nic.price.amount + BOOT_DRIVES * boot.price.amount
    source = f"As {like.description}, plus 1 x {nic.sku} and {BOOT_DRIVES} x {boot.sku}"
    price = Price.model_construct(
        amount=rounded(like_price if group.price is None else group.price),
        date=catalog.price_date,
        source=source if group.price is None else "The request",
        verified=group.price is not None,
    )
    size = f"{group.cores} cores, {group.memory_gib:,.0f} GiB"
    sku = f"host-{group.sockets}s-{group.cores}c-{group.memory_gib:.0f}g-{price.amount:.0f}"
    return HostPrice(
        cores_per_socket=math.ceil(group.cores / group.sockets),
        part=Part(sku=sku, description=f"Host of {size}", vendor="Installed", price=price),
        idle_w=group.watts or like.fixed_w + nic.power_w + BOOT_DRIVES * boot.power_w,
        cpu_w=full_load_w(group.cores, generation),
        rack_units=like.rack_units,
        estimated=group.price is None or group.watts is None,
    )
