"""On a table that is installed: other kinds of port under the unit's sandbox, the LCD, and the idle cost."""

from drivers.simulated.hd44780 import Backpack
from tests.vm.machine import checked
from tests.vm.table import PLAIN_CONFIG, LineScanner, Table

HAT, BLUETOOTH, LCD = "/dev/ttySC0", "/dev/rfcomm0", 0x27


def one_adapter(machine):
    shoe = machine.run("realpath /dev/shoe")
    machine.qemu("chardev-add", id="spare", backend={"type": "null", "data": {}})
    machine.qemu("device_add", driver="usb-serial", chardev="spare", id="spare", **{"always-plugged": True})
    machine.run("udevadm wait --timeout 30 /dev/ttyUSB1")
    assert machine.run("realpath /dev/shoe") == shoe == "/dev/ttyUSB0"
    for port in ("/dev/ttyUSB1", shoe):
        machine.run(f"sudo shoectl install --port {port}")
        assert machine.run("realpath /dev/shoe") == port
    machine.qemu("device_del", id="spare")
    checked("A second adapter does not take /dev/shoe, until `install --port` names it")


def other_ports(machine):
    """No Bluetooth reader is here, so the most that its port can say is that it is not there."""
    table = Table(machine, LineScanner(machine, HAT))
    machine.run(f"sudo mknod -m 660 {BLUETOOTH} c 216 0; sudo chgrp dialout {BLUETOOTH}")
    table.configure(PLAIN_CONFIG.format(port=BLUETOOTH))
    for said in ("sandbox blocks", "is not there"):
        machine.run("sudo systemctl restart shoectl")
        machine.until(
            said, lambda said=said: said in str(machine.bench("status")["health"]["reader_problem"])
        )
        findings = machine.run("sudo shoectl doctor || true; sudo shoectl install")
        assert ("FAIL  service" in findings) == (said == "sandbox blocks"), findings
    checked("The table and doctor both say that the sandbox blocks rfcomm, and `install` lets it through")

    table.configure("lcd.enabled = true\n" + PLAIN_CONFIG.format(port=HAT))
    machine.bench("fit_lcd", LCD)
    machine.run("sudo shoectl install")
    table.start_afresh()
    table.deal("player")
    checked(f"A coup is dealt from {HAT}, whose driver was not loaded until the unit asked for it")
    return table


def lcd(machine, table):
    glass = Backpack(LCD, 16, 2)

    def read():
        for level in machine.bench("i2c_bytes"):
            glass.write_byte(LCD, level)
        return " ".join(" ".join(glass.lines).split())

    machine.until("The LCD", lambda: "Player wins" in read())
    checked(f"Idle, with every button and the LCD, the daemon takes {table.idle_share():.3%} of the core")
    table.configure("lcd.enabled = maybe\n")
    machine.run("sudo systemctl kill --signal KILL shoectl")
    machine.until("The LCD", read, "Table is not running", seconds=10)
    checked("After kill -9, with a typo in the config, the LCD says that the table is not running")
