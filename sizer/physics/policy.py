"""What a cluster is held to: the thresholds, and the failures that it must survive."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple, Self

from sizer.model.catalog.planning import Planning
from sizer.model.request.scenario import events_of
from sizer.model.request.sizing import SizingRequest
from sizer.physics.arrays import Figure


@dataclass(frozen=True)
class Condition:
    """What has gone wrong. With no arguments, it is the steady state."""

    nodes_lost: int = 0
    events: frozenset[str] = frozenset()
    scenario: str | None = None
    load: Figure = 1.0
    """A factor on CPU, I/O and network demand."""
    headroom: float = 0.0
    """For a finding's words: the share of further demand that was added."""

    @classmethod
    def of(cls, scenario: str) -> Self:
        events = events_of(scenario)
        return cls(events.count("node_loss"), frozenset(events) - {"node_loss"}, scenario)

    @property
    def is_steady(self) -> bool:
        return not self.nodes_lost and not self.events

    @property
    def loses_drive(self) -> bool:
        return "drive_loss" in self.events

    @property
    def must_rebuild(self) -> bool:
        """Whether nodes or a drive are lost one by one, and not only with their rack or site."""
        return self.nodes_lost > 0 or self.loses_drive

    @property
    def loses_domain(self) -> bool:
        """Whether a whole rack or site is down."""
        return "rack_loss" in self.events or "site_loss" in self.events


STEADY = Condition()


class Outlook(NamedTuple):
    """How a prediction of storage is made. With no arguments, it is as sizing makes it."""

    end: Literal["cautious", "expected", "hopeful"] = "cautious"
    """Of the range that the platform's evidence gives."""
    batching: float = 0.0
    """From 0 for shallow queues, to 1 for those so deep that a controller reaches its peak."""
    typical: bool = False
    """For the mean node, which sets the median. The tail and the peak are set by the busiest."""


EXPECTED = Outlook("expected")


@dataclass(frozen=True)
class Policy:
    request: SizingRequest
    """With its defaults resolved."""
    planning: Planning
    reference_score: float
    """The speed of the core on which the planning figures' CPU times hold."""
    headroom: float = 0.0
    """Every required state must also hold with this share of further demand."""
    max_vms_per_host: int | None = None
    heeds_advice: bool = False
    """A scheme must be one that its vendor recommends for this cluster."""
    outlook: Outlook = field(default_factory=Outlook)
    limits_wear: bool = True
    """False when the question is whether a cluster holds today, since wear takes years."""

    @cached_property
    def conditions(self) -> tuple[Condition, ...]:
        """Those that a cluster must hold in, from the steady state on."""
        losses = (Condition(lost) for lost in range(1, self.request.tolerate.nodes + 1))
        return (STEADY, *losses, *(Condition.of(name) for name in self.request.scenarios.survive))

    def tolerating(self, **changes: object) -> "Policy":
        """The same policy with other values in `tolerate`."""
        tolerate = self.request.tolerate.model_copy(update=changes)
        return replace(self, request=self.request.model_copy(update={"tolerate": tolerate}))
