from hypothesis import given, settings
from hypothesis import strategies as st

from controller.game.baccarat.roads import ROWS, Derived, Score, ask, bead_plate, big_road, derived_road
from controller.game.cards import Winner

WINNERS = {"B": (Winner.BANKER, 2, 7), "P": (Winner.PLAYER, 6, 1), "T": (Winner.TIE, 4, 4)}


def shoe(results):
    """A capital for each coup's winner; a small b or p after it gives that hand a pair."""
    scores = []
    for letter in results.replace(" ", ""):
        if letter in WINNERS:
            scores.append([len(scores) + 1, *WINNERS[letter], False, False, False])
        else:
            scores[-1][5 + "pb".index(letter)] = True
    return [Score(*score) for score in scores]


def streaks(*lengths):
    return shoe("".join("BP"[n % 2] * length for n, length in enumerate(lengths)))


def picture(rings):
    cells = {(ring.column, ring.row): ring.winner[0].upper() for ring in rings}
    width = max(column for column, _ in cells) + 1
    return ["".join(cells.get((column, row), ".") for column in range(width)) for row in range(ROWS)]


def colours(scores, road):
    return "".join(mark.colour[0].upper() for mark in derived_road(scores, road))


def test_an_empty_shoe_has_empty_roads():
    assert bead_plate([]) == big_road([]) == derived_road([], Derived.BIG_EYE_BOY) == []
    assert ask([], Derived.BIG_EYE_BOY, Winner.BANKER) is None


def test_the_bead_plate_takes_every_coup_down_then_across():
    beads = bead_plate(shoe("B P T B B P Tb"))
    assert beads[1] == (0, 1, Winner.PLAYER, 6, False, False)
    assert beads[5][:2] == (0, 5)
    assert beads[6] == (1, 0, Winner.TIE, 4, False, True)


def test_ties_and_their_pairs_go_on_the_win_before_them():
    assert big_road(shoe("Bb T Tp B P T")) == [
        (0, 0, Winner.BANKER, 2, True, True),
        (0, 1, Winner.BANKER, 0, False, False),
        (1, 0, Winner.PLAYER, 1, False, False),
    ]


def test_opening_ties_show_at_once_and_stay_on_the_first_win():
    assert big_road(shoe("T T")) == [(0, 0, None, 2, False, False)]
    assert big_road(shoe("T T P T")) == [(0, 0, Winner.PLAYER, 3, False, False)]


def test_a_streak_turns_above_an_older_tail_of_its_own_colour():
    rings = big_road(streaks(8, 1, 6))
    assert rings[-1][:2] == (3, 4)
    assert picture(rings) == ["BPB.", "B.B.", "B.B.", "B.B.", "B.BB", "BBB."]


def test_a_tail_keeps_its_row_after_it_has_passed_the_older_one():
    assert picture(big_road(streaks(7, 8))) == ["BP...", "BP...", "BP...", "BP...", "BPPPP", "BB..."]


def test_a_tail_along_the_top_pushes_the_next_streak_past_it():
    assert picture(big_road(streaks(7, 6, 5, 4, 3, 3, 2))) == [
        "BPBPBPPPB",
        "BPBPBB..B",
        "BPBPP....",
        "BPBB.....",
        "BPP......",
        "BB.......",
    ]


def test_two_and_two_give_the_big_eye_boy_one_red_mark():
    assert [colours(shoe("B B P P"), road) for road in Derived] == ["R", "", ""]


# The shoe that the Wizard of Odds works through in "Baccarat Score Boards", as the lengths of its streaks.
VENETIAN = streaks(*map(int, "11214111233213221133221131213141111311"))


def test_the_big_eye_boy_matches_a_published_shoe():
    depths = map(int, "142222124311112111114121111613223112")  # of its 36 columns, red first
    assert derived_road(VENETIAN, Derived.BIG_EYE_BOY) == [
        (column, row, ("red", "blue")[column % 2])
        for column, depth in enumerate(depths)
        for row in range(depth)
    ]


def test_the_small_road_and_the_cockroach_pig_look_further_back():
    assert colours(VENETIAN[:20], Derived.SMALL_ROAD) == "BBRRBRBRBRBBBRBRB"
    assert colours(VENETIAN[:20], Derived.COCKROACH_PIG) == "RBRRBBRBBBBRBBR"


def test_a_bent_streak_counts_at_its_whole_length():
    assert colours(streaks(8, 9, 1), Derived.BIG_EYE_BOY) == "RRRRRRR" + "B" + "B"


shoes = st.lists(st.tuples(st.sampled_from("BPT"), st.integers(1, 12)), max_size=25).map(
    lambda runs: "".join(letter * length for letter, length in runs)
)


@settings(derandomize=True, deadline=None)
@given(shoes)
def test_every_coup_has_its_own_place_and_no_mark_ever_moves(results):
    rings = big_road(shoe(results))
    assert sum(ring.ties + bool(ring.winner) for ring in rings) == len(results)
    assert len({ring[:2] for ring in rings}) == len(rings)
    assert all(ring.row < ROWS for ring in rings)
    earlier = big_road(shoe(results[:-1]))
    assert [ring[:2] for ring in earlier] == [ring[:2] for ring in rings[: len(earlier)]]


@settings(derandomize=True, deadline=None)
@given(shoes, st.sampled_from(Derived))
def test_the_ask_marks_come_true_and_differ(results, road):
    asked = [ask(shoe(results), road, WINNERS[letter][0]) for letter in "BP"]
    for letter, colour in zip("BP", asked, strict=True):
        added = colour[0].upper() if colour else ""
        assert colours(shoe(results + letter), road) == colours(shoe(results), road) + added
    assert None in asked or asked[0] != asked[1]
