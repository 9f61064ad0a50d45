"""The dealer is checked from its bytes alone, by a reading that shares no code with it."""

import re
from collections import Counter
from functools import reduce
from itertools import groupby, pairwise, product
from operator import xor

import pytest

from controller.game.baccarat.judge import judge, result_of
from controller.game.baccarat.tableau import Tableau
from controller.problem import Problem
from drivers.simulated.deal import Mistake
from drivers.simulated.dealer import EVERYDAY, Dealer
from drivers.simulated.punto_banco import sides_of

FRAME = re.compile(rb"(\x05((\d)([A-Za-z])([\x80-\xff]{0,2})\x03)([0-9A-F]{2}))\1\1")
READERS = [("angel-eye", False), ("text", False), ("text", True)]


def frames(data):
    """(seq, type, data) of each frame, which must come three times with a good checksum."""
    found = list(FRAME.finditer(data))
    assert b"".join(match[0] for match in found) == data
    assert all(reduce(xor, match[2]) == int(match[6], 16) for match in found)
    return [(int(match[3]), match[4].decode(), match[5]) for match in found]


def kinds(deal):
    return "".join(kind for _, kind, _ in frames(deal.data))


def face(code):
    return " A23456789TJQK"[code & 15] + " DCSH"[code >> 4 & 7]


def words(deal):
    """A text coup, without the call or what belongs to the shoe."""
    sent = re.sub(r"END:\w", "END", deal.data.decode()).split()
    return [word for word in sent if not word.startswith(("SHOE", "BURN", "CUT", "CLEAR"))]


def cards_out(deal):
    return re.findall(r"\b[2-9ATJQK][SHDC]\b", deal.data.decode())


def dealt(count, *args, **options):
    dealer = Dealer(*args, **options)
    return [dealer.deal() for _ in range(count)]


def faulty(mistake, protocol, count=300, **options):
    """(deal, the deal after it) for each coup that has the mistake."""
    deals = dealt(count, protocol, 5, rate=0.6, mistakes=[mistake], **options)
    found = [(deal, after) for deal, after in pairwise(deals) if deal.truth.mistake]
    assert len(found) >= 5
    assert {deal.truth.mistake for deal, _ in found} == {mistake}
    return found


def shoes(deals):
    return [list(shoe) for _, shoe in groupby(deals, lambda deal: deal.truth.shoe)]


def test_the_dealer_and_the_controller_agree_on_every_draw():
    for player, banker, third in product("A23456789T", repeat=3):
        cards = [player + "S", banker + "S", "KH", "QH", third + "D", "5C"]
        assert sides_of(cards) == list(judge(Tableau(), cards).sides)


def test_a_seed_fixes_the_deals():
    assert (
        dealt(100, "text", 1, rate=0.3) == dealt(100, "text", 1, rate=0.3) != dealt(100, "text", 2, rate=0.3)
    )


@pytest.mark.parametrize("decks", [1, 6, 8])
def test_a_clean_shoe_is_burned_cut_and_numbered_by_the_rules(decks):
    for number, shoe in enumerate(shoes(dealt(600, "text", 3, decks))[:-1], 1):
        assert [deal.truth[:2] for deal in shoe] == [(number, coup + 1) for coup in range(len(shoe))]
        start, indicator, *rest = shoe[0].data.decode().split()
        assert start == "SHOE"
        assert sum(word.startswith("BURN:") for word in rest) == min(" A23456789TJQK".index(indicator[5]), 10)
        out = Counter(card for deal in shoe for card in cards_out(deal))
        assert max(out.values()) <= decks
        assert out.total() <= decks * 52 - 8
        (cut,) = [deal for deal in shoe if b"CUT" in deal.data]
        assert cut is shoe[-1 if cut.data.startswith(b"CUT") else -2]
        for deal in shoe:
            result, truth = result_of(Tableau(), words(deal)[:-1]), deal.truth
            assert words(deal) == [*truth.cards, "END"]
            assert (result.player, result.banker, result.winner) == (truth.player, truth.banker, truth.winner)
            assert (truth.mistake, truth.ending) == (None, "settled")


def test_the_angel_eye_keeps_to_the_orders_that_a_real_one_sends():
    deals = dealt(1500, "angel-eye", 4, rate=0.3, mistakes=["overdraw", "interrupted"])
    sent = frames(b"".join(deal.data for deal in deals))
    for (before, _, _), (seq, kind, _) in pairwise(sent):
        assert seq == (0 if kind == "S" else before % 9 + 1)
    story = "".join("b" if kind == "D" and data[0] >= 0xC0 else kind for _, kind, data in sent)
    assert re.fullmatch(r"(Sb+((D|(?<=G)R)D{3,5}(Edi?e)?I{4,6}GP?)*([DR]D{0,4})?)+S?", story)
    assert all(order in story for order in ("GP", "GD", "Edie", "Ede", "GR", "DS"))
    assert story.count("Ede") - story.count("R") in (0, 1)
    assert {data[1] for _, kind, data in sent if kind in "DRd" and data[0] < 0xC0} == {0x80}


def test_the_angel_eye_shows_the_true_cards_and_result():
    for deal in dealt(500, "angel-eye", 4):
        truth, sent = deal.truth, frames(deal.data)
        shown = [(data[0], face(data[1])) for _, kind, data in sent if kind == "I"]
        assert tuple(card for _, card in shown) == truth.cards
        assert dict(shown) == dict([*enumerate(truth.player, 0x81), *enumerate(truth.banker, 0x91)])
        assert [data[0] for _, kind, data in sent if kind == "D" and data[0] < 0xC0] == [
            at for at, _ in shown
        ]
        assert verdict(deal) == true_verdict(truth)


def verdict(deal):
    (code,) = [data[0] for _, kind, data in frames(deal.data) if kind == "G"]
    return {1: "player", 2: "tie", 4: "banker"}[code >> 4 & 7], bool(code & 1), bool(code & 2)


def true_verdict(truth):
    result = result_of(Tableau(), truth.cards)
    return result.winner, result.player_pair, result.banker_pair


def test_the_cut_card_button_is_pressed_once_a_shoe():
    for shoe in shoes(dealt(400, "angel-eye", 4, 1))[:-1]:
        presses = [message for deal in shoe[-2:] for message in deal.messages if message.button]
        assert [press.data for press in presses] == [b""]


@pytest.mark.parametrize("protocol", ["angel-eye", "text"])
def test_real_time_is_about_a_coup_a_minute(protocol):
    assert 55 < sum(message.pause for deal in dealt(200, protocol) for message in deal.messages) / 200 < 65


def test_an_overdraw_is_one_card_after_a_complete_coup():
    for deal, _ in faulty("overdraw", "text"):
        assert words(deal) == [*deal.truth.cards, deal.truth.surplus, "END"]
        assert judge(Tableau(), deal.truth.cards).complete


def test_an_angel_eye_discloses_a_surplus_card_or_opens_the_next_coup_with_it():
    for deal, after in faulty("overdraw", "angel-eye"):
        disclosed = [face(data[1]) for _, kind, data in frames(deal.data) if kind == "i"]
        assert kinds(after).startswith("R") == (not disclosed)
        assert (disclosed or after.truth.cards)[0] == deal.truth.surplus


def test_a_text_underdraw_is_closed_early_and_then_finished():
    for deal, _ in faulty("underdraw", "text"):
        sent = words(deal)
        assert judge(Tableau(), sent[: sent.index("END")]).owed
        assert (sent.count("END"), sent[-1], deal.truth.ending) == (2, "END", "settled")


def test_an_angel_eye_underdraw_is_left_for_the_next_coup():
    for deal, after in faulty("underdraw", "angel-eye"):
        assert judge(Tableau(), deal.truth.cards).owed
        assert "IG" in kinds(deal)
        assert (deal.truth.winner, deal.truth.ending, kinds(after)[0]) == (None, "held", "D")


def test_wrong_side_mislabels_one_card():
    for deal, _ in faulty("wrong_side", "text", labels=True):
        owed = judge(Tableau(), deal.truth.cards).sides
        assert sum(word[0].lower() != side[0] for word, side in zip(words(deal)[:-1], owed, strict=True)) == 1


def test_an_unread_card_is_kept_from_the_wire_but_not_from_the_truth():
    for deal, _ in faulty("unreadable", "text"):
        assert words(deal).index("?") + 1 == deal.truth.unread_at
        assert [word.replace("?", deal.truth.unread) for word in words(deal)] == [*deal.truth.cards, "END"]
    for deal, _ in faulty("unreadable", "angel-eye"):
        shown = [face(data[1]) for _, kind, data in frames(deal.data) if kind == "I"]
        shown.insert(deal.truth.unread_at - 1, deal.truth.unread)
        assert tuple(shown) == deal.truth.cards
        assert b"E\x81" in deal.data


def test_a_mismatched_result_differs_from_the_cards():
    for deal, _ in faulty("result_mismatch", "angel-eye"):
        assert verdict(deal) != true_verdict(deal.truth)


def test_every_loss_of_frames_leaves_one_gap_that_can_be_seen():
    deals = dealt(3000, "angel-eye", 6, rate=1, mistakes=["lost_frames"])
    sent = frames(b"".join(deal.data for deal in deals))
    assert all(one != other for one, other in pairwise(sent))
    gaps = [(after[0] - before[0] - 1) % 9 for before, after in pairwise(sent) if after[1] != "S"]
    losses = [sum(not (m.data or m.button) for m in deal.messages) for deal in deals]
    assert [gap for gap in gaps if gap] in ([*filter(None, losses)], [*filter(None, losses[:-1])])
    assert set(losses) == set(range(9))
    for deal in deals:
        assert deal.truth.ending == "held" or deal.truth.mistake is None


def test_an_interruption_holds_the_coup_and_starts_one_shoe():
    for deal, after in faulty("interrupted", "text"):
        assert judge(Tableau(), words(deal)).owed
        assert deal.data.endswith(b"SHOE\r\n")
        assert after.data.startswith(b"BURN")
        assert (deal.truth.ending, after.truth.shoe, after.truth.coup) == ("held", deal.truth.shoe + 1, 1)


@pytest.mark.parametrize("decks", [1, 8])
def test_a_copy_too_many_comes_only_where_the_truth_says(decks):
    deals = dealt(600, "text", 7, decks, rate=0.3, mistakes=["impossible_card"])
    for shoe in shoes(deals):
        out = Counter()
        for deal in shoe:
            out.update(cards_out(deal))
            too_many = [card for card in cards_out(deal) if out[card] > decks]
            assert len(too_many) == bool(deal.truth.mistake)
    assert sum(bool(deal.truth.mistake) for deal in deals) > 30


def test_a_short_shoe_gives_its_last_card_in_mid_coup():
    for shoe in shoes(dealt(200, "text", 8, 1, rate=1, mistakes=["short_shoe"]))[:-1]:
        assert sum(len(cards_out(deal)) for deal in shoe) == 52
        assert not any(b"CUT" in deal.data for deal in shoe)
        assert judge(Tableau(), words(shoe[-1])).owed
        assert (shoe[-1].truth.mistake, shoe[-1].truth.ending) == ("short_shoe", "void")


def test_a_wrong_burn_is_one_card_out():
    for deal, _ in faulty("burn_count", "text"):
        indicator, *burned = re.findall(r"BURN:(.)", deal.data.decode())
        assert abs(len(burned) - min(" A23456789TJQK".index(indicator), 10)) == 1


def test_past_cut_is_one_coup_after_the_last():
    for shoe in shoes(dealt(100, "text", 9, rate=1, mistakes=["past_cut"]))[:-1]:
        assert shoe[-2].data.startswith(b"CUT")
        assert [deal.truth.mistake for deal in shoe[-2:]] == [None, "past_cut"]


def test_a_stall_outlasts_the_default_timer_in_mid_coup():
    for deal, _ in faulty("stalled", "text"):
        assert max(message.pause for message in deal.messages[:-1]) > 120


def test_an_unshuffled_shoe_is_dealt_until_a_coup_must_be_held():
    (shoe, following, *_) = shoes(dealt(8, "text", plan={1: "unshuffled"}))
    assert [card for deal in shoe for card in cards_out(deal)][:13] == [
        rank + "H" for rank in "A23456789TJQK"
    ]
    assert (shoe[0].truth.mistake, shoe[-1].truth.ending) == ("unshuffled", "held")
    assert following[0].truth.ending == "settled"


@pytest.mark.parametrize(("protocol", "labels"), READERS)
@pytest.mark.parametrize("decks", [1, 6])
def test_mistakes_asked_for_together_are_each_made_once(protocol, labels, decks):
    for seed in range(10):
        dealer = Dealer(protocol, seed, decks, labels=labels)
        for mistake in dealer.can_make:
            dealer.ask(mistake)
        made = []
        while dealer.waiting and len(made) < 300:
            made.append(dealer.deal().truth.mistake)
        made += [dealer.deal().truth.mistake for _ in range(10)]
        assert sorted(filter(None, made)) == sorted(dealer.can_make)


def test_a_mistake_comes_on_its_chosen_coup():
    deals = dealt(9, plan={3: "overdraw", 7: "unreadable"})
    assert {n: deal.truth.mistake for n, deal in enumerate(deals, 1) if deal.truth.mistake} == {
        3: "overdraw",
        7: "unreadable",
    }


def test_the_rate_is_the_share_of_coups_with_an_everyday_mistake():
    made = Counter(deal.truth.mistake for deal in dealt(4000, rate=0.1))
    assert set(made) == {None, *EVERYDAY} - {Mistake.WRONG_SIDE}
    assert 320 < 4000 - made[None] < 480


@pytest.mark.parametrize(
    ("options", "fix"),
    [
        ({"protocol": "bee"}, "Choose from angel-eye"),
        ({"decks": 9}, "1 to 8"),
        ({"rate": float("nan")}, "0 to 1"),
        ({"labels": True}, "text protocol"),
        ({"mistakes": ["wrong_side"]}, "with labels"),
        ({"protocol": "text", "plan": {1: "lost_frames"}}, "Use the angel-eye"),
        ({"plan": {1: "sneeze"}}, "Choose from overdraw"),
    ],
)
def test_what_cannot_be_dealt_is_refused_with_the_fix(options, fix):
    with pytest.raises(Problem, match=fix):
        Dealer(**options)
