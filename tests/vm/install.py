"""From a blank machine to a table, its board and its pit, by the manual. Then the power is cut, and the card dies."""

import json

from tests.vm import disks, manual
from tests.vm.machine import Pc, checked
from tests.vm.table import BUTTONS, HEADER, LAMPS, Table, UsbScanner, winners

UNITS = "shoectl shoectl-board shoectl-uplink shoectl-pit"
BOARD, PIT = 8080, 8090
SUPERVISOR = {"name": "S-104", "pin": "493817"}


def play(folder):
    machine = Pc(disks.images(), "blank", disks.supplies(folder), folder)
    with machine.powered(HEADER):
        machine.run(manual.INSTALL)
        checked(f"Installed by the manual's lines, on Linux {machine.run('uname -r')}")
        table = Table(machine, UsbScanner(machine))
        set_up(machine, table)
        join_the_floor(machine)
        deal(machine, table)
        table.deal("tie")
        table.scan("9S 2H")
        table.shows("card_to_player")
    checked("The power is cut, two cards into coup 4")
    with machine.powered(HEADER):
        resume(machine, table := Table(machine, UsbScanner(machine)))
        dead_card(machine, table)


def name_the_scanner(machine):
    machine.until("The scanner", lambda: "event-kbd" in machine.run("ls /dev/input/by-id || true"))
    machine.run("grep -q 'AT Translated' /proc/bus/input/devices; test ! -e /dev/input/scanner")
    machine.run(manual.NAME_THE_READER)
    readable = machine.run("sudo -u shoectl find /dev/input -type c -readable")
    assert readable == machine.run("realpath -e /dev/input/scanner"), readable
    checked("`install` gives the service the USB scanner, as /dev/input/scanner, and no other keyboard")


def set_up(machine, table):
    config = machine.run("cat /etc/shoectl/examples/keyboard-scanner.toml").replace('"B13"', '"B07"')
    config = config.replace("[rules]", "[rules]\nburn = 0")
    config = config.replace("[journal]", '[journal]\nbackups = "/mnt/usb/shoectl"')
    machine.run("sudo tee /etc/shoectl/table.toml", config + "\n")
    machine.run(manual.CHECK)
    name_the_scanner(machine)

    machine.bench("start", manual.DOCTOR, "")
    while (state := machine.bench("finish", 0.5))[0] is None and "Listening" not in state[1]:
        pass
    for rank in "A23456789TJQK":
        if machine.bench("finish", 1)[0] is None:
            table.scan(f"{rank}S")
    code, findings = machine.bench("finish", 60)
    assert code == 0 and f"/dev/gpiochip{HEADER} (pinctrl-rp1)" in findings, (code, findings)
    checked(f"doctor hears the scanner, finds no fault, and names gpiochip{HEADER} (pinctrl-rp1)")

    machine.bench("start", manual.SELFTEST, "")
    seen = []
    while (state := machine.bench("finish", 0))[0] is None and "press each" not in state[1]:
        seen += table.watch(0.5)
    assert list(dict.fromkeys(filter(None, seen))) == list(LAMPS.values()), (seen, state)
    for button in BUTTONS:
        table.press(button)
    code, echoed = machine.bench("finish", 90)
    assert code == 0, echoed
    checked("selftest raises each lamp's pin alone, and hears every button")

    machine.run(manual.START)


def join_the_floor(machine):
    folder = "mkdir -p ~/floor; cd ~/floor\n"
    machine.run(folder + manual.BROKER)
    machine.run("sudo tee -a /etc/shoectl/table.toml", manual.FLOOR_SECTION)
    machine.run(folder + manual.UPLINK)
    (credentials,) = (line for line in manual.UPLINK.splitlines() if "B07.credentials" in line)
    machine.run(folder + credentials.replace("B07.", "pit.").replace("floor.", "pit."))
    machine.run("sudo cp /etc/shoectl/examples/pit.toml /etc/shoectl/")
    machine.run(manual.PIT, SUPERVISOR["pin"] + "\n")
    machine.run(manual.BOARD, SUPERVISOR["pin"] + "\n")
    checked("The broker, with TLS, passwords and the ACL, and all four units start by the manual's lines")


def deal(machine, table):
    table.wait_for_reader()
    table.runs_on(HEADER)
    checked(f"The daemon has lgpio loaded, and gpiochip{HEADER} open and no other")
    screen = login_screen(machine)
    table.press("new_shoe")
    table.deal("player")
    checked(
        "Coup 1, from the USB keyboard: the pins ask for each card, and light Player at the dealer's call"
    )

    table.scanner.unplug()
    table.reader_is("disconnected")
    assert sum("misdeal" in lamps for lamps in table.watch(2)) >= 3
    machine.bench("plug_uinput", "another keyboard")
    machine.run("udevadm settle; test ! -e /dev/input/scanner")
    table.scanner = UsbScanner(machine)
    table.wait_for_reader()
    table.deal("banker")
    checked("Unplugged, the misdeal lamp blinks. No other keyboard takes its place. Back in, it deals coup 2")

    assert login_screen(machine) == screen, login_screen(machine)
    screens_show(machine, ["player", "banker"])
    machine.run("sudo systemctl stop shoectl")
    table.scan("QD")
    machine.until("A scan on the login screen", lambda: "login: QD" in login_screen(machine))
    machine.run("sudo systemctl start shoectl")
    table.wait_for_reader()
    checked("The grab holds: no scan reached the login prompt, until the table was stopped")


def resume(machine, table):
    table.reader_is("connected")
    status = machine.bench("status")
    (hold,) = status["staff"]["holds"]
    assert (status["view"]["following"], hold["player"], hold["banker"]) == (False, ["9S"], ["2H"]), status
    table.scan("KD 3C")
    table.press("player")
    assert table.watch(1) == ["misdeal"], table.watch(0)
    hands = '--player "9S KD" --banker "2H 3C" --by S-104 --reason "read from the felt" --table-clear'
    machine.run(f"sudo shoectl rule key-in {hold['shoe']} {hold['coup']} {hands}")
    table.shows("player")
    checked("The table starts by itself with both cards, and holds the coup until a supervisor keys it in")

    dealt = ["player", "banker", "tie", "player"]
    assert winners(records := table.export()) == dealt, records
    checked(f"The journal has all four results. verify: {machine.run('sudo shoectl verify').splitlines()[0]}")
    screens_show(machine, dealt)
    assert "Reader connected" in machine.run("sudo journalctl --boot -1 -u shoectl")
    checked("The system log from before the cut is still there")


def dead_card(machine, table):
    """This machine is the pit too, so only the table's own files go."""
    assert machine.run("systemctl is-active shoectl-backup.timer") == "active"
    machine.run("sudo mkdir -p /mnt/usb; sudo systemctl start shoectl-backup")
    table.deal("banker")
    lost = table.export()[-1]
    last_event = json.loads(machine.run("sudo shoectl events").splitlines()[-1])["id"]
    machine.until("The pit", lambda: lost["round"] in rounds_in_the_pit(machine))
    machine.run("sudo systemctl stop shoectl shoectl-board shoectl-uplink")
    machine.run("cd /etc/shoectl; sudo rm table.toml floor.credentials; sudo rm -r /var/lib/shoectl")
    machine.run("sudo rm -r /var/lib/private/shoectl-uplink")

    machine.run(manual.DEAD_CARD)
    table.wait_for_reader()
    table.deal("tie")
    machine.run("sudo systemctl start shoectl-uplink")
    records = table.export()
    assert winners(records) == ["player", "banker", "tie", "player", "tie"], records
    assert records[-1]["shoe"] > lost["shoe"], records
    told = map(json.loads, machine.run(f"sudo shoectl events --after {last_event}").splitlines())
    assert winners(told) == ["tie"]
    machine.until("The pit", lambda: records[-1]["round"] in rounds_in_the_pit(machine), seconds=120)
    rounds = rounds_in_the_pit(machine)
    assert len(rounds) == len(set(rounds)) == 6, rounds
    checked(
        "From the timer's backup, three commands bring the table back. The feed and the pit repeat no round"
    )


def rounds_in_the_pit(machine):
    script = """
import json, sqlite3, sys
rows = sqlite3.connect("file:/var/lib/shoectl-pit/pit.db?mode=ro", uri=True).execute("SELECT record FROM records")
print(*(record["round"] for (text,) in rows if (record := json.loads(text))["type"] == "coup"))
"""
    return machine.run("sudo python3 -", script).split()


def login_screen(machine):
    screen = " ".join(machine.run("sudo cat /dev/vcs1").split())
    assert "login:" in screen, screen
    return screen


def screens_show(machine, dealt):
    def get(port, path, cookie=""):
        answer = machine.bench("http", port, path, None, cookie)
        return answer["json"] if answer else {}

    def signed_in(port):
        machine.until(f"Port {port}", lambda: bool(get(port, "/api/sign-in")), seconds=60)
        return machine.bench("http", port, "/api/sign-in", SUPERVISOR)["cookie"]

    def results(port, path, cookie):
        coups = sorted(get(port, path, cookie).get("coups", []), key=lambda coup: coup["coup"])
        return [coup["winner"] for coup in coups if coup["shoe"] == shoe]

    board, pit = signed_in(BOARD), signed_in(PIT)
    shoe = machine.bench("status")["view"]["shoe"]
    machine.until("The scoreboard", lambda: get(BOARD, "/api/state").get("winner"), dealt[-1])
    machine.until("The console", lambda: results(BOARD, f"/api/coups/{shoe}", board), dealt)
    machine.until("The pit", lambda: results(PIT, "/api/tables/B07", pit), dealt)
    states = machine.run(f"systemctl show --value -p ActiveState -p NRestarts {UNITS}").split()
    assert sorted(states) == ["0"] * 4 + ["active"] * 4, states
    checked(
        f"The board and the pit have {', '.join(dealt)}. All four units are active, and none was restarted"
    )
