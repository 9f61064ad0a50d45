"""Each simulated reader against bytes written out by hand."""

import re
from collections import Counter
from itertools import groupby, pairwise
from random import Random

import pytest

from drivers.simulated.dealer import Dealer
from drivers.simulated.house import House
from drivers.simulated.punto_banco import STANDARD
from drivers.simulated.wires import wire_for
from drivers.simulated.wires.wire import Place

P1, B1 = Place("player", 1), Place("banker", 1)
LOCK, UNLOCK = bytes.fromhex("02 4F 50 4C 4B 30 32 03") + b"1B", b"\x02OPLK01\x0318"


def sent(messages):
    return b"".join(message.data for message in messages)


def bodies(messages):
    """An Angel Eye's frames, each from its type to its data."""
    return [message.data[2 : len(message.data) // 3 - 3] for message in messages]


def dealt(count, *arguments, **options):
    dealer = Dealer(*arguments, **options)
    return [dealer.deal() for _ in range(count)]


def test_an_open_angel_eye_gives_values_as_they_are_drawn():
    shoe = wire_for("angel-eye-open", Random(0))
    assert bodies(shoe.burn(["2D", "KH", "AS"])) == [b"D\xc0\x92", b"D\xa1\xcd", b"D\xa2\xb1"]
    assert bodies(shoe.card("9S", P1) + shoe.cut() + shoe.card("2H", B1)) == [
        b"D\x81\xb9",
        b"C",
        b"D\x91\xc2",
    ]
    assert bodies(shoe.close(["9S", "KD"], ["2H", "2C"])) == [b"G\x92"]
    assert bodies(shoe.surplus("7C", P1, kept=True)) == [b"E\xc2", b"d\x90\xa7", b"e\x82"]
    assert bodies(shoe.card("7C", P1) + shoe.quit()) == [b"R\x81\xa7", b"G\xf0"]


def test_after_a_forced_quit_the_same_shoe_goes_on():
    deals = dealt(60, "angel-eye-open", 1, rate=0.3, mistakes=["interrupted"])
    ends = Counter(
        (bodies(deal.messages)[-1], after.truth.shoe - deal.truth.shoe)
        for deal, after in pairwise(deals)
        if deal.truth.mistake
    )
    assert set(ends) == {(b"G\xf0", 0), (b"S", 1)}


def test_an_angel_eye_answers_commands_however_they_are_chunked():
    shoe = wire_for("angel-eye", Random(0))
    assert b"".join(shoe.hear(bytes([byte])) for byte in b"noise" + LOCK) == b"\x06"
    assert (shoe.locked, bodies(shoe.news()), shoe.news()) == (True, [b"L\x81"], [])
    assert shoe.hear(UNLOCK[:-1] + b"9" + b"\x02OPXX\x031E") == b"\x15\x02\x15\x11"
    shoe.busy = True
    assert (shoe.hear(UNLOCK), shoe.locked) == (b"\x15\x21", True)
    shoe.busy = False
    assert (shoe.hear(UNLOCK), shoe.locked, bodies(shoe.news())) == (b"\x06", False, [b"L\x80"])


def test_a_bee_tek_takes_every_reading_and_leaves_the_rest_to_buttons():
    deals = dealt(300, "bee-tek", 1, 1, rate=0.3, mistakes=["unreadable"])
    data = b"".join(deal.data for deal in deals)
    for words in (
        b"<Card:10",
        b"<Card:T",
        b">  [",
        b">\r\n[",
        b">[",
        b"[Game]<Game>",
        b"[GameAlarm]",
        b"<W0x01>",
    ):
        assert words in data
    first = deals[0]
    assert re.findall(rb"\[Game]<Card:(\w+)>", first.data.replace(b"10", b"T")) == [
        card.encode() for card in first.truth.cards if card != first.truth.unread
    ]
    assert b"[Manual Burn Cards]<Card:" in first.data
    assert [message.button for message in first.messages if message.button] == [
        "new_shoe",
        first.truth.winner,
    ]
    assert b"[Game]" not in dealt(1, "bee-tek-burn-mode")[0].data


@pytest.mark.parametrize(
    ("reader", "data"),
    [("scanner-7e1", b"\xb2H\x8d\n"), ("scanner-7o1", b"2\xc8\r\x8a"), ("scanner-no-line-end", b"2H")],
)
def test_a_scanner_sends_a_card(reader, data):
    assert sent(wire_for(reader, Random(0)).card("2H", B1)) == data


def test_tags_repeat_and_alternate_and_each_card_has_its_own():
    dealer, alternated, seen = Dealer("rfid-unique", 1, 8), 0, []
    codes = dealer.wire.setup.codes
    assert len(codes) == 416
    while (deal := dealer.deal()).truth.shoe == 1:
        tags = [tag.decode() for tag in re.findall(rb"\x02(\w{12})\x03", deal.data)]
        assert tuple(codes[tag] for tag in dict.fromkeys(tags)) == deal.truth.cards
        assert min(Counter(tags).values()) > 1
        alternated += len(list(groupby(tags))) > len(set(tags))
        seen += set(tags)
    assert alternated > 10 and len(seen) == len(set(seen))


def test_antennas_report_the_first_four_in_any_order():
    orders = set()
    for deal in dealt(300, "antennas"):
        placed = dict(re.findall(r"([PB]\d):(\w\w)", deal.data.decode()))
        assert tuple(placed[place] for place in sorted(placed)) == deal.truth.banker + deal.truth.player
        orders.add(tuple(placed)[:4])
    assert len(orders) == 24


def test_the_dealer_follows_the_house():
    never = STANDARD._replace(player_draws=(), banker_draws=())
    first, second = dealt(2, "text", house=House(tableau=never, burn=3, burn_each_coup=2, close="button"))
    assert re.fullmatch(rb"SHOE\s+(BURN:\w\w\s+){5}(\w\w\s+){4}", first.data)
    assert re.fullmatch(rb"(BURN:\w\w\s+){2}(\w\w\s+){4}", second.data)
    assert second.messages[-1].button == "result"


def test_a_shoe_that_can_never_run_short_is_dealt_all_the_same():
    house = House(decks=1, tableau=STANDARD._replace(player_draws=(), banker_draws=()), burn=0)
    assert dealt(12, "text", house=house, plan={1: "short_shoe"})[-1].truth.shoe == 2
