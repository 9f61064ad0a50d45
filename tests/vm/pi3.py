"""A Pi 3 with the kernel's real pin driver, which leaves a freed pin driven. The daemon dies in every way."""

from tests.vm import disks
from tests.vm.machine import Pi3, checked
from tests.vm.table import PLAIN_CONFIG, LineScanner, Table

SHOE = "/run/shoe"
# By pip itself, but from a wheel and with nothing compiled ahead: the manual's lines take too long under emulation.
INSTALL = """
python3 -m venv --without-pip /opt/shoectl
pip=$(echo /usr/share/python-wheels/pip-*.whl)/pip
/opt/shoectl/bin/python $pip install -q --no-compile -c requirements.lock 'shoectl[pi]'
/opt/shoectl/bin/shoectl install
modprobe brd rd_nr=1 rd_size=65536 && mke2fs -qt ext4 /dev/ram0 && mount --mkdir /dev/ram0 /var/lib/shoectl
"""
# The service cannot save the modules that it compiles, so root does that for it.
COMPILE = "/opt/shoectl/bin/python -c 'import controller.cli.table.run'; shoectl doctor --seconds 0 || true"
MAIN = "$(systemctl show --value -p MainPID shoectl)"
RELAY = "lamps.active_low = ['banker']\n"


def play(folder):
    machine = Pi3(*disks.pi3(folder), folder)
    with machine.powered():
        machine.run(INSTALL)
        machine.bench("plug_pty", SHOE)
        table = Table(machine, LineScanner(machine, SHOE))
        table.configure(PLAIN_CONFIG.format(port=SHOE))
        assert "(pinctrl-bcm2835), on a Pi 3B" in (findings := machine.run(COMPILE)), findings
        checked(f"Installed for {machine.run('python3 -V')}, on Linux {machine.run('uname -rm')}")

        table.start_afresh()
        table.runs_on(0)
        table.deal("player")
        checked("A coup asks for each card and lights Player, as the kernel reads the pins")
        for check in (idle, slow_sync, killed, frozen, killed_with_a_relay):
            check(machine, table)


def idle(machine, table):
    checked(f"Idle, with every button fitted, the daemon takes {table.idle_share():.3%} of the core")


def slow_sync(machine, table):
    """A frozen file system holds the writer in the kernel, where no signal reaches it."""
    daemon = machine.run(f"echo {MAIN}")
    machine.run("fsfreeze --freeze /var/lib/shoectl")
    table.scanner.scan("4D")
    seconds = table.goes_dark("true", "player")
    assert set(table.watch(15)) == {"", "misdeal"}
    machine.run("fsfreeze --unfreeze /var/lib/shoectl")
    machine.until("The blinking", lambda: len(table.watch(1)), 1)
    assert machine.run(f"echo {MAIN}") == daemon
    assert "4D" in machine.run("shoectl status --json")
    checked(
        f"While the disk hangs, Player is dark after {seconds:.1f} s. The daemon lives, and keeps the card"
    )


def killed(machine, table):
    table.start_afresh()
    table.deal("player")
    table.configure("lamps.player = 17 18\n")
    seconds = table.goes_dark(f"kill -9 {MAIN}", "player", within=2)
    machine.until(
        "A failed start", lambda: "not valid TOML" in machine.run("journalctl -u shoectl"), seconds=60
    )
    assert table.watch(3) == [""]
    checked(f"After kill -9, with a typo in the config, Player is dark in {seconds:.1f} s and stays so")


def frozen(machine, table):
    table.configure(PLAIN_CONFIG.format(port=SHOE))
    table.start_afresh()
    table.deal("tie")
    seconds = table.goes_dark(f"kill -STOP {MAIN}", "tie")
    machine.until("The restart", lambda: "result 'watchdog'" in machine.run("journalctl -n 80"))
    table.reader_is("connected")
    checked(f"A frozen daemon's Tie is dark in {seconds:.1f} s, and the table starts again")


def killed_with_a_relay(machine, table):
    """The config is sound, but no longer the one that the daemon runs."""
    table.configure(RELAY + PLAIN_CONFIG.format(port=SHOE))
    table.active_low = {"banker"}
    table.start_afresh()
    table.deal("banker")
    table.configure("lamps.banker = 4\nreader.protocol = 'none such'\n")
    seconds = table.goes_dark(f"kill -9 {MAIN}", "banker", within=2)
    assert table.watch(3) == [""]
    checked(f"An active-low Banker is dark in {seconds:.1f} s, though the config now names another pin")
