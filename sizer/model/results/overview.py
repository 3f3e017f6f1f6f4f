"""What the page and the report of a run show beside its record."""

from dataclasses import dataclass

from pydantic import ConfigDict

from sizer.model.base import Model
from sizer.model.request.sizing import SizingRequest
from sizer.model.results.outcome import Outcome


@dataclass(frozen=True)
class LoadCurve:
    nodes_lost: int
    points: list[tuple[float, float]]
    """Load, as a factor on the planned peak, and storage P99 in ms, until a queue saturates."""
    collapses_at: float | None
    """Zero when no load is low enough, and null when it holds over the whole range."""
    cause: str | None


@dataclass(frozen=True)
class Behaviour:
    highest_load: float
    curves: list[LoadCurve]
    usage: dict[str, list[float | None]]
    """Of each resource's limit, from 0 to k+1 nodes lost."""


class HostLoad(Model):
    name: str
    vms: int
    vcpus: int
    memory_gib: float


class Overview(Model):
    """It lists no VMs, so it stays small. A large run stores it, and any other works it out."""

    model_config = ConfigDict(allow_inf_nan=True, ser_json_inf_nan="constants")

    request: SizingRequest
    """With only its first workload, since a request needs one."""
    outcome: Outcome
    """Without the clusters' workloads, and without the alternatives' designs."""
    behaviours: tuple[Behaviour, ...] = ()
    """Of the kinds of cluster that are shown in full."""
    hosts: dict[str, tuple[HostLoad, ...]]
    """Of the same clusters, by their names."""
