"""The last release plays, and is upgraded between shoes with its journal and config.

It then meets other devices, and at last it is removed.
"""

from tests.vm import devices, disks, manual
from tests.vm.disks import RELEASE
from tests.vm.machine import Pc, checked
from tests.vm.table import HEADER, SerialScanner, Table, winners

FORMAT = "sudo od -An -j63 -N1 -tu1 /var/lib/shoectl/journal.db"  # SQLite's user_version
CONFIG = "cat /etc/shoectl/table.toml"


def play(folder):
    machine = Pc(disks.images(), "released", disks.supplies(folder), folder)
    with machine.powered(header=4):
        table = Table(machine, SerialScanner(machine), calls=False)
        table.reader_is("connected")
        machine.bench("sleep", 5.5)  # as that release's manual says
        table.open_shoe()
        table.deal("player")
        table.deal("banker")
        machine.run("sudo systemctl stop shoectl")
        before, config = table.export(), machine.run(CONFIG)
        assert winners(before) == ["player", "banker"], before
        assert machine.run(FORMAT) == "2"
        checked(f"{RELEASE} deals two coups from a USB serial adapter at /dev/shoe, in journal format 2")

        machine.bench("fit_chips", HEADER)
        machine.run(manual.UPGRADE)
        assert machine.run(CONFIG) == config
        assert "input" not in machine.run("id -Gn shoectl").split()
        table.wait_for_reader()
        table.runs_on(HEADER)
        table.open_shoe()
        table.clear()  # after the unmarked burn
        table.deal("tie")
        checked(f"Upgraded by the manual's lines, with the same config, it deals on gpiochip{HEADER}")

        machine.run("sudo systemctl stop shoectl")
        table.shows("")
        after = table.export()
        for old, new in zip(before, after[: len(before)], strict=True):
            assert old.items() <= new.items(), f"{old} has become {new}"
        assert winners(after) == ["player", "banker", "tie"], after
        assert (after[-1]["shoe"], after[-1]["coup"]) == (before[-1]["shoe"] + 1, 1), after
        stamped = int(machine.run(FORMAT))
        verdict = machine.run("sudo shoectl verify").splitlines()[0]
        checked(
            f"The old records are unchanged, and the next shoe follows, in format {stamped}. verify: {verdict}"
        )

        devices.one_adapter(machine)
        devices.lcd(machine, devices.other_ports(machine))

        machine.run(manual.REMOVE)
        left = machine.run("sudo find /etc /opt /usr/local /var/lib -name '*shoectl*' -prune").split()
        assert sorted(left) == ["/etc/shoectl", "/var/lib/shoectl"], left
        checked("Removed by the manual's lines, it leaves only the config and the journal")
