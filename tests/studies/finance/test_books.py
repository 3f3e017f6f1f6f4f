from decimal import Decimal

from sizer.model.studies.finance_request import FinanceRequest
from sizer.service.studies.finance.work import gather
from sizer.studies.differences import line_changes
from sizer.studies.finance.plans.billing import Prices
from sizer.studies.finance.plans.books import Books
from tests.sizing import vms
from tests.studies_kit import described, hosts


def test_a_step_bills_only_the_cluster_that_it_changes(service, monkeypatch):
    clusters = [
        described(name, [hosts(4, cores)], vms(count=10))
        for name, cores in zip("abc", (32, 32, 48), strict=True)
    ]
    a, b, c = gather(service.studies.context, FinanceRequest(clusters=clusters), None).fleet().members
    today, billed, own_lines = Books.of([a, b, c]), [], Prices.own_lines
    monkeypatch.setattr(
        Prices, "own_lines", lambda prices, cluster: billed.append(cluster.name) or own_lines(prices, cluster)
    )
    after = today.with_cluster(a.with_more(0, 2), without="c")
    # Six hosts and four, at 20,000 each.
    assert sum(line.total for line in after.summed if line.kind == "host") == Decimal(200_000)
    assert billed == ["a"]
    afresh = Books.of([a.with_more(0, 2), b])
    assert line_changes(today.summed, after.summed) == line_changes(today.lines, afresh.lines)
