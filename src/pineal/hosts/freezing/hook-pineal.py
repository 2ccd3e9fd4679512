"""What PyInstaller cannot see that Pineal needs."""

from PyInstaller.utils.hooks import collect_data_files

# Each is started by name, in a process of its own.
hiddenimports = [
    "pineal.experiments.worker",
    "pineal.hosts.process.worker",
    "pineal.hosts.remote.gateway",
    "pineal.inspector.server",
    "pineal.record.writing.scribe",
]
# Ray starts interpreters of its own, which a frozen program lacks.
excludedimports = ["ray"]
datas = collect_data_files("pineal", excludes=["**/__pycache__", "cli", "hosts", "schemas", "py.typed"])
