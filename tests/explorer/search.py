"""Every state of one table, breadth first, so that the first promise broken is broken in the fewest acts."""

import gc
from collections import defaultdict, deque
from typing import NamedTuple

from tests.explorer.acts import FAULT, ROUTINE, Acts
from tests.explorer.table import Table
from tests.explorer.world import Broken, Play, World


class Found(NamedTuple):
    states: int
    broken: str = ""
    acts: tuple = ()

    def __str__(self):
        return f"{'; '.join(self.acts)} -> {self.broken}" if self.broken else f"{self.states:,} states"


def explore(house, faultless=False):
    gc.disable()  # it would go through every state again and again, and find no garbage
    try:
        return _explore(house, faultless)
    finally:
        gc.enable()


def _explore(house, faultless):
    table = Table(house.rules, house.numbered)
    start = World(table.start)
    came_from, waiting = {start: None}, deque([start])
    mended_from, playing = defaultdict(list), []

    def found(world, broken, *last):
        acts = list(last)
        while step := came_from[world]:
            world, words = step
            acts.insert(0, words)
        return Found(len(came_from), broken, tuple(acts))

    while waiting:
        world = waiting.popleft()
        look = table.looks[world.table]
        for kind, words, do in Acts(house, world, look):
            if faultless and (
                kind != ROUTINE or (look.burning and world.phase == "ready" and words != "Table clear")
            ):
                continue
            play = Play(table, house, world)
            try:
                do(play)
                if faultless:
                    _check_faultless(world, play)
            except Broken as broken:
                return found(world, str(broken), words)
            if play.world not in came_from:
                came_from[play.world] = world, words
                waiting.append(play.world)
            if kind != FAULT:
                mended_from[play.world].append(world)
                playing += [world] * play.settled
    if stuck := came_from.keys() - _leading_to(playing, mended_from):
        return found(next(world for world in came_from if world in stuck), "there is no way back to play")
    return Found(len(came_from))


def explore_weakened(guard):
    with guard.weakened():
        faultless = explore(guard.house, faultless=True)
        return faultless if faultless.broken else explore(guard.house)


def _check_faultless(before, play):
    unsettled = before.phase == "paid" and play.world.phase == "ready" and not play.look.winner
    if play.flagged or unsettled or not (play.look.following or play.look.burning):
        raise Broken("faultless play is stopped")


def _leading_to(goals, came_from):
    reached, waiting = set(goals), list(goals)
    while waiting:
        fresh = set(came_from[waiting.pop()]) - reached
        reached |= fresh
        waiting += fresh
    return reached
