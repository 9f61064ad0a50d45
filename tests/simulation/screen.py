"""What people at the table can see of the daemon: the view, the staff view, and the records that it has written."""


class Screen:
    def __init__(self, table):
        self._table = table
        self.view = None  # None: the daemon is dead
        self.seq = 0
        self.latest = (0, 0)  # the last coup that the table opened
        self.voids = self.ruled_voids = 0  # of that coup or the next
        self.rulings = self.typed = 0
        self.horizons = {}  # for each closed coup, how many cards had left the shoe by then
        self._daemon = self._staff = None

    @property
    def staff(self):
        if self._staff is None:
            self._staff = self._daemon.staff()
        return self._staff

    @property
    def holds(self):
        return self.staff.holds if self.view and self.view.misdeal else ()

    def go_dark(self):
        self.view = None

    def follow(self, daemon):
        table, view = self._table, daemon.view
        if view is self.view and daemon.seq == self.seq:
            return
        self._daemon, self._staff, self.view, self.seq = daemon, None, view, daemon.seq
        news = [] if view.fault == "journal" else daemon.news()  # the disk may have more than it owns up to
        for record in news:
            self._note(record)
        if view.phase == "dealing":
            self.horizons.pop((view.shoe, view.coup), None)  # a ruling may reopen a coup
        table.tell_screen(view, news)
        table.witness.check(news)
        table.dealer.glance()
        if view.misdeal or view.fault:
            table.call_supervisors()

    def _note(self, record):
        kind, named = record["type"], (record.get("shoe"), record.get("coup"))
        if kind == "opened":
            self.latest = named
        elif kind in ("coup", "void", "held"):
            self.horizons.setdefault(named, len(self._table.felt.cards))
        elif kind == "ruling":
            self.rulings += 1
        elif kind == "typed":
            self.typed += 1
        if kind == "held" and named >= self.latest and self.view.by_hand:
            self.voids += 1  # a dealer who types can see that this coup is over
        if kind == "void" and named >= self.latest:
            self.voids += 1
            self.ruled_voids += record["reason"] == "ruling"
