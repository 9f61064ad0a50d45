import pytest

from controller.game import inputs as inp
from controller.game.baccarat.settlement import Bet
from controller.game.baccarat.wagers import PayTable, Wager
from controller.game.play.turn import Refused
from controller.game.rules import Rules
from tests.rigs.game import Felt
from tests.rigs.processes import Rig

PLAYER_9 = "9S 2H KD 3C END"


def stake(*bets, **named):
    return inp.Stake(tuple(Bet(box, Wager(wager), amount) for box, wager, amount in bets), **named)


def paid(record):
    return [(p["box"], p["wager"], p["net"], p["change"]) for p in record["payouts"]]


def test_a_stake_replaces_its_own_box_and_wager_and_is_for_one_coup():
    felt = Felt().put(stake((1, "player", 500), (2, "tie", 100), (3, "banker", 700)))
    felt.put(stake((1, "player", 900), (2, "tie", 0))).deal(PLAYER_9).deal(PLAYER_9)
    assert list(map(paid, felt.records("coup"))) == [[(1, "player", 900, 900), (3, "banker", -700, -700)], []]


@pytest.mark.parametrize(
    ("asked", "says"),
    [
        (stake((1, "player", 500), (15, "player", 500)), "no box 15"),
        (stake((1, "player", 99)), "100 to 1000000"),
        (stake((1, "banker", 1_000_001)), "100 to 1000000"),
        (stake((1, "tie", 100_001)), "100 to 100000 "),
        (stake((1, "dragon_7", 100)), "does not offer dragon_7"),
        (stake((1, "tie", 100), (1, "tie", 200)), "same wager twice"),
        (stake((1, "tie", 100), coup=2), "not for a later coup"),
        (stake((1, "tie", 100), shoe=1), "Name the coup"),
    ],
)
def test_one_bad_stake_refuses_them_all(asked, says):
    felt = Felt()
    with pytest.raises(Refused, match=says):
        felt.put(asked)
    assert paid(felt.deal(PLAYER_9).records("coup")[0]) == []


def test_the_limits_themselves_are_taken():
    felt = Felt().put(stake((1, "player", 100), (14, "player", 1_000_000), (1, "tie", 100_000)))
    assert len(felt.deal(PLAYER_9).records("coup")[0]["payouts"]) == 3


@pytest.mark.parametrize(("protocol", "first", "rest"), [
    ("text", "9S", "2H KD 3C END"),
    ("angel-eye", "P1", "B1 P2 B2 P1=9S B1=2H P2=KD B2=3C G=player"),
])  # fmt: skip
def test_stakes_lock_at_the_first_card_even_face_down(protocol, first, rest):
    felt = Felt(Rules(), protocol).put(stake((1, "banker", 500))).deal(first)
    felt.put(stake((1, "banker", 0), (1, "player", 500))).deal(rest)
    (late,) = felt.records("late_stake")
    assert (late["coup"], len(late["bets"])) == (1, 2)
    assert paid(felt.records("coup")[0]) == [(1, "banker", -500, -500)]


def test_a_stake_that_names_its_coup_cannot_slip_to_the_next():
    felt = Felt().deal(PLAYER_9).put(stake((1, "player", 500), coup=1)).deal(f"{PLAYER_9} SHOE")
    felt.put(stake((1, "player", 500), shoe=1, coup=3)).deal(PLAYER_9)
    assert [record["reason"] for record in felt.records("late_stake")] == [
        "Too late: stakes on shoe 1 coup 1 locked at its first card.",
        "Too late: shoe 1 has ended.",
    ]
    assert not any(map(paid, felt.records("coup")))


def test_a_correction_and_a_void_each_record_the_difference():
    felt = Felt().put(stake((1, "banker", 1000))).deal(PLAYER_9)
    felt.rule("key-in", 1, 1, player="2H 3C", banker="9S KD").rule("void", 1, 1)
    assert [paid(record)[0][2:] for record in felt.records("coup", "void")] == [
        (-1000, -1000),
        (950, 1950),
        (0, -950),
    ]


def test_stakes_wait_through_a_change_of_shoe_and_a_withdrawn_wager_is_handed_back():
    with_pairs = Rules(pays=PayTable(pairs=11))
    felt = (
        Felt(with_pairs).deal(PLAYER_9).put(stake((1, "player", 500), (1, "player_pair", 100))).deal("SHOE")
    )
    felt.put(inp.Started("B07", Rules()), inp.Connected(False))
    felt.rule("accept", 2, 1, table_clear=True).deal(PLAYER_9)
    assert paid(felt.records("coup")[1]) == [(1, "player", 500, 500), (1, "player_pair", 0, 0)]


def test_the_command_places_stakes_that_outlive_a_kill(tmp_path):
    with Rig(tmp_path, more="[payouts]\npairs = 11") as rig:
        assert rig.cli("stake", "3:Banker:2500", "4:player-pair:100").returncode == 0
        refused = rig.cli("stake", "3:banker:25.00")
        assert (refused.returncode, "25.00 is 2500" in refused.stderr) == (2, True)
        rig.kill()
        rig.start().rule("accept", 1, 1, table_clear=True)
        rig.send("2H")
        rig.wait_view(player=["2H"])
        late = rig.cli("stake", "5:tie:100")
        assert (late.returncode, "Too late" in late.stderr) == (2, True)
        rig.send("9S 2C KD END")
        rig.wait_view(winner="banker")
        late, coup = rig.export("late_stake", "coup")
    assert late["bets"] == [{"box": 5, "wager": "tie", "stake": 100}]
    assert paid(coup) == [(3, "banker", 2375, 2375), (4, "player_pair", 1100, 1100)]
