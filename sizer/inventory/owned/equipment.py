"""Adds an inventory's arrays and hosts to a request that asks for them."""

from collections.abc import Sequence
from functools import cached_property

from sizer.inventory.owned import arrays, hosts
from sizer.inventory.owned.offer import Item, Offer, Sites
from sizer.inventory.warnings import Sized
from sizer.model.catalog.contents import Catalog
from sizer.model.catalog.cpu_speed import CpuSpeeds
from sizer.model.errors import ErrorCollector, InvalidInputError
from sizer.model.inventory import Inventory
from sizer.model.request.arrays import MOST_ARRAYS, Array
from sizer.model.request.reuse import MOST_HOST_GROUPS, OwnedHosts
from sizer.model.request.sizing import SizingRequest
from sizer.model.results.findings import Assumption


class Equipment:
    def __init__(
        self, inventory: Inventory, request: SizingRequest, catalog: Catalog, sized: Sequence[Sized]
    ) -> None:
        self._inventory = inventory
        self._request = request
        self._catalog = catalog
        self._sites = Sites(request, sized)

    @cached_property
    def arrays(self) -> Offer[Array]:
        return arrays.offer_arrays(self._inventory, self._sites, self._request.arrays)

    @cached_property
    def hosts(self) -> Offer[OwnedHosts]:
        speeds = CpuSpeeds(self._catalog)
        return hosts.offer_hosts(self._inventory.hosts, self._sites, speeds, self._request.reuse.hosts)

    def added_to_request(self) -> SizingRequest:
        """Adding them again changes nothing, so a stored run's request can be posted as it is."""
        request = self._request
        update: dict[str, object] = {}
        with ErrorCollector() as errors:
            if request.inventory.use_datastores:
                with errors.catch(arrays.FIELD):
                    update["arrays"] = _joined(request.arrays, self.arrays, "arrays", MOST_ARRAYS)
            if request.reuse.from_inventory:
                with errors.catch(hosts.FIELD):
                    groups = _joined(request.reuse.hosts, self.hosts, "reuse.hosts", MOST_HOST_GROUPS)
                    update["reuse"] = request.reuse.model_copy(update={"hosts": groups})
        return request.model_copy(update=update)

    def warnings(self) -> tuple[str, ...]:
        """Only a preview gets as far as saying that there are none, since a sizing is then refused."""
        taken = self._taken()
        refusals = (f"{offer.why_none} A sizing would be refused." for offer in taken if not offer.items)
        return tuple(dict.fromkeys((*(warning for offer in taken for warning in offer.warnings), *refusals)))

    def assumptions(self) -> tuple[Assumption, ...]:
        return (*(each for offer in self._taken() for each in offer.assumptions), *self._array_not_asked())

    def _taken(self) -> list[Offer[Array] | Offer[OwnedHosts]]:
        taken: list[Offer[Array] | Offer[OwnedHosts]] = []
        if self._request.inventory.use_datastores:
            taken.append(self.arrays)
        if self._request.reuse.from_inventory:
            taken.append(self.hosts)
        return taken

    def _array_not_asked(self) -> list[Assumption]:
        request = self._request
        external = any(host.storage == "external" for host in self._inventory.hosts)
        if request.arrays or request.inventory.use_datastores or not external:
            return []
        how = f"set {arrays.FIELD} (--use-datastores), or " if self.arrays.items else ""
        detail = (
            "Today's hosts use external storage, but only clusters with their own drives are considered. "
            f"To consider keeping the array, {how}describe it in arrays."
        )
        return [Assumption(kind="scope", subject=arrays.FIELD if how else "arrays", detail=detail)]


def _joined(typed: tuple[Item, ...], offer: Offer[Item], field: str, most: int) -> tuple[Item, ...]:
    if not offer.items:
        raise InvalidInputError.at("", f"{offer.why_none} You can describe yours in {field} instead.")
    names = {item.name for item in typed}
    joined = (*typed, *(item for item in offer.items if item.name not in names))
    if len(joined) > most:
        raise InvalidInputError.at(
            "",
            f"This gives {field} {len(joined):,} entries, and the limit is {most}. Size it in parts.",
        )
    return joined
