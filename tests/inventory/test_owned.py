"""Tiers, datastores and hosts of an inventory, as a request gets them."""

import json

import pytest

from sizer.inventory import Equipment, convert, preview
from sizer.model.errors import InvalidInputError
from sizer.model.inventory import Inventory
from sizer.model.request.sizing import SizingRequest
from sizer.store.catalog_files import shipped_catalog
from tests.inventory_kit import delimited, grid, live_optics, read, rvtools, xlsx, zipped

ARRAY = {"inventory": {"use_datastores": True}}
REUSE = {"reuse": {"from_inventory": True}}
E5 = "Intel(R) Xeon(R) CPU E5-2697 v4 @ 2.30GHz"
STORES = "Name|Type|Capacity GiB|Free GiB|# Hosts|Hosts|Accessible|URL|Address|Cluster capacity MiB"


def export(stores, vms="a|[san] a.vmx|Lyon|512", vcenter="vc1", **tabs):
    """Each VM has 1 TiB of disks, of which the last column is in use."""
    info = [
        ["VM", "Path", "Datacenter", "In Use GiB", "Powerstate", "CPUs", "Memory", "Total disk capacity GiB"]
    ]
    info += [[*row, "poweredOn", 2, 4096, 1024] for row in grid(vms)]
    sheets = {"vInfo": info, "vDatastore": grid(f"{STORES}\n{stores.strip()}")}
    for rows in sheets.values():
        width = len(rows[0])
        for number, row in enumerate(rows):
            row += [""] * (width - len(row)) + [vcenter if number else "VI SDK UUID"]
    return sheets | {name: grid(text) for name, text in tabs.items()}


def ask(**fields):
    return SizingRequest.model_validate({"inventory_id": "x"} | fields)


def equipment(inventory, request):
    return Equipment(
        inventory, request, shipped_catalog(), convert(inventory, request, shipped_catalog()).sized()
    )


def arrays(inventory, /, **fields):
    added = equipment(inventory, ask(**ARRAY | fields)).added_to_request()
    return [(array.name, array.site, array.usable_tib, array.protocol) for array in added.arrays]


def said(owned):
    return " ".join([*owned.warnings(), *(each.detail for each in owned.assumptions())])


def test_workloads_carry_their_system_and_written_data():
    inventory = read(xlsx(rvtools()))
    by_name = {each.name: each for each in convert(inventory, ask(), shipped_catalog()).workloads}
    assert (by_name["web"].os, by_name["web"].used_gib) == ("Ubuntu Linux (64-bit)", 30)
    assert (by_name["db-a"].used_gib, by_name["4711"].used_gib) == (400, 20)
    sheet = read("Name,vCPUs,RAM GiB,Disk GiB,In use GiB,Guest used GiB\na,1,1,100,,\nb,1,1,100,40,60")
    in_use = convert(sheet, ask(inventory={"storage_basis": "in_use"}), shipped_catalog())
    assert [each.used_gib for each in in_use.workloads] == [None, 40]


def test_the_tier_comes_from_the_first_rule_then_the_sheet_then_the_power_state():
    sheet = read(
        "Name,vCPUs,RAM GiB,Disk GiB,Power,Tier\n"
        "a,1,1,1,on,Cold\nb,1,1,2,on,cold\nc,1,1,4,off,\nd,1,1,8,on,Gold\ne,1,1,16,off,"
    )
    assert "'Tier' is neither hot nor cold in 1 row, such as 'Gold'" in " ".join(sheet.warnings)
    assert preview(sheet, ask(), shipped_catalog()).tier_gib == {"hot": 8, "cold": 23}
    rules = [{"match": {"name": name}, "storage_tier": tier} for name, tier in (("b", "hot"), ("?", "cold"))]
    assert preview(sheet, ask(inventory={"rules": rules}), shipped_catalog()).tier_gib == {
        "hot": 2,
        "cold": 29,
    }


def test_only_external_datastores_count_and_unexplained_data_is_not_free():
    stores = """
        san|VMFS|4096|3072|2||True|||9999999
        isos|NFS|1024|768|2
        esx1-disk|VMFS|500|490|1
        esx-boot|VMFS|64|60|2
        pool|vsan|9000|100|4
        container|NFS|7000|100|4||True||192.168.5.2 /container
        gone|NFS|2048|2048|2||False
        odd|VMFS|2048|2048
    """
    inventory = read(xlsx(export(stores)))
    totals = inventory.summary.datastores
    assert (totals.count, totals.capacity_gib, totals.used_gib) == (2, 5120, 1280)
    assert totals.left_out == {"local": 1, "boot": 1, "hyperconverged": 2, "inaccessible": 1, "unknown": 1}
    # 5 TiB, less 512 GiB on san and 256 on isos that are not the VM's.
    assert arrays(inventory) == [("datastores", None, 4.25, None)]
    text = said(equipment(inventory, ask(**ARRAY)))
    for part in ("do not explain 768 GiB", "1 local to one host (500 GiB: esx1-disk)", "thin volumes"):
        assert part in text
    assert "192.168" not in inventory.model_dump_json()


@pytest.mark.parametrize(
    ("first", "second", "vcenter", "capacity_gib"),
    [
        ("san|VMFS|4096|3000|2|||ds://1", "renamed|VMFS|4096|2000|2|||ds://1", "vc2", 4096),
        ("san|VMFS|4096|3000|2|||ds://1", "san|VMFS|4096|3000|2|||ds://2", "vc2", 8192),
        ("san|VMFS|4096|3000|2", "san|VMFS|4096|2999|2", "vc2", 4096),
        ("san|VMFS|4096|3000|2", "san|VMFS|4096|1000|2", "vc2", 8192),
        ("san|VMFS|4096|3000|2", "san|VMFS|6000|1000|2", "vc1", 4096),
        ("san|VMFS|4096|3000|1|||ds://1", "san|VMFS|4096|3000|3|||ds://1", "vc2", 4096),
        ("san|NFS|0|0|2||False|ds://1", "san|NFS|4096|3000|2||True|ds://1", "vc2", 4096),
        ("san|NFS|4096|3000|2", "folder|NFS|4096|3000|2", "vc1", 4096),
        ("san|NFS|4096|4095|2", "empty|NFS|4096|4095|2", "vc1", 8192),
        ("san|VMFS|4096|3000|2", "mirror|VMFS|4096|3000|2", "vc1", 8192),
    ],
)
def test_a_datastore_counts_once(first, second, vcenter, capacity_gib):
    inventory = read(xlsx(export(first)), xlsx(export(second, "b|[san] b.vmx|Lyon|100", vcenter)))
    assert inventory.summary.datastores.capacity_gib == capacity_gib


@pytest.mark.parametrize(
    ("adapter", "label", "protocol"),
    [
        ("Fibre Channel", "", "fc"),
        ("iSCSI", "", "iscsi"),
        ("", "Acme iSCSI Disk (naa.1)", "iscsi"),
        ("Block SCSI", "Acme Disk (naa.1)", None),
    ],
)
def test_the_protocol_follows_the_paths_in_a_workbook_or_in_csv_files(adapter, label, protocol):
    sheets = export(
        "san|VMFS|4096|3584|2",
        vHBA=f"Host|Device|Type\nesx1|vmhba0|Block SCSI\nesx1|vmhba2|{adapter}",
        vMultiPath=f"Host|Datastore|Display name|Path 1\nesx1|san|{label}|vmhba2:C0:T0:L1",
        vHost=f"Host|CPU Model|# CPU|# Cores|# Memory\nesx1|{E5}|2|36|393100",
    )
    files = zipped({f"RVTools_tab{name}.csv": delimited(rows) for name, rows in sheets.items()})
    for inventory in (read(xlsx(sheets)), read(files)):
        assert arrays(inventory) == [("datastores", None, 4, protocol)]
        assert equipment(inventory, ask()).hosts.items[0].fibre_channel == (protocol == "fc")


def test_an_array_of_mostly_unused_datastores_is_doubted():
    hosts = ", ".join(f"esx{number}.example.org" for number in range(60))
    for backups_gib, doubted in ((8192, True), (2048, False)):
        inventory = read(xlsx(export(f"san|VMFS|4096|3584||{hosts}\nbackups|NFS|{backups_gib}|2000|2")))
        assert ("be meant for backups" in said(equipment(inventory, ask(**ARRAY)))) == doubted


def test_each_site_gets_its_own_array():
    inventory = read(
        xlsx(
            export(
                "san|VMFS|4096|3584|2\nspare|VMFS|1024|1024|2|esx3, esx4\n"
                "lost|VMFS|512|512|2\nnas|NFS|2048|1536|2",
                "a|[san] a.vmx|Lyon|512\nb|[nas] b.vmx|Oslo|512\nc|[own] c.vmx|Riga|1",
                vHost="Host|Datacenter\nesx3|Oslo",
            )
        )
    )
    assert arrays(inventory) == [("datastores-Lyon", "Lyon", 4, None), ("datastores-Oslo", "Oslo", 3, "nfs")]
    text = said(equipment(inventory, ask(**ARRAY)))
    assert "no external datastore at 1 site (Riga)" in text
    assert "1 at an unknown site (512 GiB: lost)" in text
    options = ARRAY["inventory"]
    assert arrays(inventory, inventory=options | {"keep_sites": False}) == [("datastores", None, 7.5, None)]
    rules = [{"match": {"site": site}, "exclude": True} for site in ("Oslo", "Riga")]
    assert arrays(inventory, inventory=options | {"rules": rules}) == [("datastores", None, 4.5, None)]


def test_live_optics_and_proxmox_list_shared_storage_for_every_host():
    sheets = live_optics()
    sheets["Host Devices"] = grid("""
        Host|Device Name|Device Type|Capacity (GiB)|Used Capacity (GiB)
        esx8|san|Cluster|2048|1274
        esx9|san|Cluster|2048|1274
        esx8|disk|Local|500|0
        esx9|disk|Local|500|0
        esx9|vsanDatastore|Cluster|9000|0
    """)
    # The VMs have 250 GiB of the 1,274.
    assert arrays(read(xlsx(sheets))) == [("datastores", None, 1, None)]
    guest = {"type": "qemu", "vmid": 1, "status": "running", "maxcpu": 1, "maxmem": 2**30, "maxdisk": 2**39}
    store = {"type": "storage", "content": "images", "shared": 1, "maxdisk": 2**42, "disk": 2**40}
    stores = [
        store | {"storage": name, "plugintype": kind, "node": node}
        for name, kind in (("nas", "cifs"), ("ceph", "rbd"))
        for node in ("pve1", "pve2")
    ]
    # Half of the guest's 0.5 TiB is taken to be on each storage.
    assert arrays(read(json.dumps([guest, *stores]))) == [("datastores", None, 3.25, "smb")]


def test_asking_for_what_the_export_lacks_is_refused():
    inventory = read("Name,vCPUs,RAM GiB,Disk GiB\na,1,1,1")
    old = Inventory.model_validate(read(xlsx(rvtools())).model_dump(exclude={"datastores"}))
    for source, fields, field, cause in (
        (inventory, ARRAY, "inventory.use_datastores", "lists no datastores"),
        (old, ARRAY, "inventory.use_datastores", "Upload the export again"),
        (read(xlsx(export("san|VMFS|500|400|1"))), ARRAY, "inventory.use_datastores", "local to one host"),
        (inventory, REUSE, "reuse.from_inventory", "describes no hosts"),
    ):
        with pytest.raises(InvalidInputError) as raised:
            equipment(source, ask(**fields)).added_to_request()
        [error] = raised.value.errors
        assert error.field == field
        assert cause in error.detail
        assert cause in preview(source, ask(**fields), shipped_catalog()).warnings[-1]


def test_equal_hosts_form_groups():
    hosts = f"""
        Host|Datacenter|CPU Model|Speed|# CPU|# Cores|# Memory
        h1|Lyon|{E5}|2300|2|36|393100
        h2|Lyon|{E5}|2300|2|36|392192
        h3|Lyon|{E5}|2300|2|36|786300
        h4|Lyon|{E5}|2300|1|18|393100
        h5|Lyon|AMD EPYC 7F53 16-Core Processor|3000|2|32|262144
        h6|Lyon|{E5}|2300|2|36|
        h7|Oslo|{E5}|2300|2|36|393100
        h8|Lyon|Acme 9|2300|2|36|393100
    """
    owned = equipment(read(xlsx(export("san|VMFS|4096|3584|2", vHost=hosts))), ask(**REUSE))
    groups = owned.added_to_request().reuse.hosts
    assert {g.name: (g.count, g.site, g.memory_gib, g.cpu_core_score) for g in groups} == {
        "xeon-e5-2697-v4-384": (2, None, 383, None),
        "xeon-e5-2697-v4-768": (1, None, 767.87, None),
        "xeon-e5-2697-v4-1s-384": (1, None, 383.89, None),
        # The catalog's 3.0 a GHz for that generation.
        "epyc-7f53-256": (1, None, 256, 9),
    }
    [warning] = owned.warnings()
    for part in ("memory is unknown (h6)", "without workloads (h7)", "acme-9-384 with a cpu_core_score (h8)"):
        assert part in warning


def test_a_prepared_request_can_be_posted_again_and_typed_entries_win(service):
    sheets = rvtools() | {
        "vDatastore": grid("Name|Type|Capacity GiB|In Use GiB|# Hosts\nsan|VMFS|4096|500|2")
    }
    inventory = read(xlsx(sheets))
    first = service.runs.prepare(ask(**ARRAY, **REUSE), inventory)
    assert [array.usable_tib for array in first.request.arrays] == [4]
    assert [group.name for group in first.request.reuse.hosts] == [
        "xeon-e5-2678-v3-256",
        "xeon-gold-6338-512",
    ]
    again = service.runs.prepare(
        SizingRequest.model_validate_json(first.request.model_dump_json()), inventory
    )
    assert (again.request, again.warnings, again.notes) == (first.request, first.warnings, first.notes)

    array = {"name": "datastores", "usable_tib": 3, "iops": 90_000}
    group = {"name": "xeon-gold-6338-512", "count": 4, "cpu_model": E5, "cores": 36, "memory_gib": 512}
    typed = service.runs.prepare(
        ask(**ARRAY, arrays=[array], reuse=REUSE["reuse"] | {"hosts": [group]}), inventory
    )
    assert [(each.usable_tib, each.iops) for each in typed.request.arrays] == [(3, 90_000)]
    assert [each.count for each in typed.request.reuse.hosts] == [4, 1]
    assert not any("thin" in warning for warning in typed.warnings)

    plain = service.runs.prepare(ask(), inventory)
    assert not plain.request.arrays
    assert [note.kind for note in plain.notes if "--use-datastores" in note.detail] == ["scope"]
    assert not any("--use-datastores" in note.detail for note in first.notes)
    offered = service.runs.preview(ask(), inventory)
    assert (offered.arrays, offered.hosts) == (first.request.arrays, first.request.reuse.hosts)
