from functools import cache, partial
from random import Random

import pytest

from controller.game.inputs import Burn, CardRead, Remark, Unknown
from controller.settings.reader import Reader
from drivers.readers.bee_tek import LONGEST_MESSAGE, BeeTek

UNREAD, NOISE = CardRead(None), CardRead(None, garbled=True)
NOT_READ, ALARM = b"[Game]<Game>", b"[GameAlarm]<Alarm:E3 Card Not Read>"


reader = cache(partial(Reader, protocol="bee-tek"))


def read(data, size=1 << 20, **settings):
    codec = BeeTek(reader(**settings))
    return [reading for at in range(0, len(data), size) for reading, _ in codec.feed(data[at : at + size])]


@pytest.mark.parametrize("between", [b"", b"  ", b"\r\n", b" \r\n ", b"\0"])
@pytest.mark.parametrize("size", [1, 5, 1000])
def test_every_message_whatever_parts_them(between, size):
    messages = {
        b"[Manual Burn Cards]<Card:2C>": Burn("2C"),
        b"[Manual Burn Cards]<Game>": Burn(None),
        b"[Game]<Card:10H>": CardRead("TH"),
        b"<W0x01>": Remark("The shoe gave warning W0x01."),
        b"[game]<card:ts>": CardRead("TS"),
        b"[Game]<Alarm:E5 Lid Open>": Remark("The shoe raised an alarm: E5 Lid Open."),
        NOT_READ: UNREAD,
    }
    assert read(between + between.join(messages), size) == list(messages.values())


def test_a_table_may_be_dealt_in_burn_mode():
    data = b"[Manual Burn Cards]<Card:4S>[Manual Burn Cards]<Game>"
    assert read(data, burn_mode_deals=True) == [CardRead("4S"), UNREAD]


@pytest.mark.parametrize("one", [NOT_READ, ALARM, NOT_READ + ALARM, ALARM + b"<W0x02>" + NOT_READ])
def test_an_unread_card_is_one_card_however_the_shoe_tells_of_it(one):
    readings = read(one * 2 + b"[Game]<Card:4S>" + one)
    cards = [each for each in readings if not isinstance(each, Unknown | Remark)]
    assert cards == [UNREAD, UNREAD, CardRead("4S"), UNREAD]


@pytest.mark.parametrize("whole", [b"[Game]<Card:7H>", b"[Manual Burn Cards]<Card:7H>"])
def test_no_one_damaged_byte_loses_a_card_or_shows_a_burned_one(whole):
    for at in range(len(whole)):
        for byte in [b"", *(bytes([value]) for value in range(256))]:
            *damaged, following = read(whole[:at] + byte + whole[at + 1 :] + b"[Game]<Card:9S>")
            assert following == CardRead("9S")
            assert damaged and all(isinstance(each, CardRead | Burn) for each in damaged)
            if b"Burn" in whole:
                assert all(each in (UNREAD, NOISE) or isinstance(each, Burn) for each in damaged)


def test_noise_becomes_no_card_and_is_not_kept():
    assert set(read(Random(1).randbytes(50_000))) == {NOISE}
    codec = BeeTek(Reader())
    assert len([each for _ in range(50) for each in codec.feed(b"x" * 1000)]) == 1
    assert len(codec._rest) < LONGEST_MESSAGE
