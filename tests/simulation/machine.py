"""The computer that the daemon runs on: its port, its disk, its stalls and its deaths."""

from tests.simulation import daemon as product
from tests.simulation.disk import Disk

NEVER = float("inf")


class Machine:
    def __init__(self, table):
        self._table = table
        self.daemon = None
        self.port_open = False
        self.due = NEVER
        self.disk = Disk(files=table.setup.feed)
        self._boot, self._booted_at = 1, -60_000
        self._causes = dict.fromkeys(("outage", "stall", "slow-disk", "full-disk", "kill"), 0)
        self._stalled_at = 0
        self._at_port = []  # bytes, and the port's comings and goings, that a stalled daemon has yet to see
        self._at_socket = []  # presses and commands, likewise

    @property
    def calm(self):
        return not any(self._causes.values())

    @property
    def awake(self):
        return self.daemon is not None and not self._causes["stall"] and not self._causes["slow-disk"]

    def stamp(self):
        return self._table.now, self._boot, self._table.now - self._booted_at

    def befall(self, fault):
        self._table.tell(f"machine: {fault.kind} for {fault.size / 1000:g} s")
        if fault.kind in ("reboot", "new-rules", "kill"):
            self._kill(fault)
        elif fault.kind == "outage":
            self.unplug(fault.size)
        elif fault.kind in ("full-disk", "lying-disk"):
            self.disk.full, self.disk.takes_one_more = True, fault.kind == "lying-disk"
            self._suffer("full-disk", fault.size)
        else:
            self._suffer(fault.kind, fault.size)

    def unplug(self, milliseconds):
        self._suffer("outage", milliseconds)
        self._mind_port()

    def _suffer(self, cause, milliseconds):
        if cause == "stall" and not self._causes[cause]:
            self._stalled_at = self._table.now
        self._causes[cause] += 1
        self.due = self.due if self.awake else NEVER
        self._table.after(milliseconds, lambda: self._recover(cause))

    def _recover(self, cause):
        self._causes[cause] -= 1
        if self._causes[cause]:
            return
        self._table.tell(f"machine: the {cause} is over")
        if cause == "kill":
            self.start()
        elif cause == "full-disk":
            self.disk.full = False
        elif cause == "stall" and self.daemon:
            self.daemon.was_stopped_for(self._table.now - self._stalled_at)
        self._run()
        self._mind_port()

    def _kill(self, fault):
        self.stop()
        self._stalled_at = self._table.now
        self._suffer("kill", fault.size)
        if fault.kind == "reboot":
            self._boot, self._booted_at = self._boot + 1, self._table.now
        elif fault.kind == "new-rules":
            self._table.change_rules()

    def start(self):
        table = self._table
        self.daemon = product.Daemon(table.rules, self.disk, self.stamp, table.setup.link == "keys")
        self._shown()

    def stop(self):
        if self.daemon:
            self.daemon.stop()
            for _, reply in self._at_socket:
                reply(None)
            self._table.stakes.unanswered.clear()  # those that waited behind a slow disk
        self.daemon, self.port_open, self.due, self._at_port, self._at_socket = None, False, NEVER, [], []
        self._table.screen.go_dark()

    def _mind_port(self):
        """A stalled daemon opens no port."""
        plugged = not self._causes["outage"]
        if self.port_open and not plugged:
            self.port_open = False
            self.receive(self.daemon.port_closed)
        elif (
            plugged
            and not self.port_open
            and self.daemon
            and self.daemon.listens
            and not self._causes["stall"]
        ):
            self.port_open = True
            self.receive(self.daemon.port_opened)

    def receive(self, what):
        if type(what) is bytes and self._at_port and type(self._at_port[-1]) is bytes:
            self._at_port[-1] += what
        else:
            self._at_port.append(what)
        self._run()

    def press(self, button):
        self.ask({"button": button})

    def ask(self, command, reply=lambda answer: None):
        """`reply` gets True, or the refusal, or None if the daemon is gone."""
        if self.daemon is None:
            return reply(None)
        self._at_socket.append((command, reply))
        return self._run()

    def _run(self):
        daemon = self.daemon
        if daemon is None or self._causes["stall"]:
            return
        at_port, at_socket, self._at_port, self._at_socket = self._at_port, self._at_socket, [], []
        for what in at_port:
            daemon.read(what) if type(what) is bytes else what()
        for command, reply in at_socket:
            daemon.ask(command, reply)
        if not self._causes["slow-disk"]:
            daemon.turn()
            self._shown()

    def idle(self, until):
        """The loop wakes whenever it has asked to, up to the first turn in which something happens."""
        self._table.now = self.daemon.idle(until - self._booted_at) + self._booted_at
        self._shown()

    def _shown(self):
        self.due = self.daemon.due + self._booted_at if self.awake else NEVER
        self._table.screen.follow(self.daemon)
        if not self.port_open:
            self._mind_port()
