from sizer.model.studies.expansion import InstalledCluster

XEON = {"chassis": "dell-r660", "cpu": "xeon-gold-6430", "sockets": 2, "dimm": "ddr5-32", "dimm_count": 16}
REST = {"drive": "micron-7500-pro-3840", "drive_count": 4, "nic": "nvidia-cx6lx-2x25"}


def installed(*groups, platform="proxmox-ceph", scheme="replica-3"):
    return InstalledCluster(
        platform=platform, scheme=scheme, groups=[XEON | REST | group for group in groups]
    )
