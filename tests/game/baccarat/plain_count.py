"""Every deal, counted card by card. It shares no code with the product, and takes none of its short cuts."""

from collections import Counter
from itertools import combinations_with_replacement

DECK = [(rank, suit) for rank in range(1, 14) for suit in "SHDC"]


def worth(card):
    return card[0] if card[0] < 10 else 0


def first_fours(decks):
    """How many ways give each hand's two values, whether they are a pair, and whether they are suited."""
    hands = [
        (a, b, (worth(a), worth(b), a[0] == b[0], a[1] == b[1]), 1 if a == b else 2)
        for a, b in combinations_with_replacement(DECK, 2)
    ]
    ways = Counter()
    for a, b, player, orders in hands:
        first = orders * decks * (decks - (a == b))
        left = {card: decks - (card == a) - (card == b) for card in DECK}
        seen = Counter()
        for c, d, banker, more_orders in hands if first else ():
            seen[banker] += more_orders * left[c] * (left[d] - (c is d))
        ways.update({(player, banker): first * count for banker, count in seen.items()})
    return +ways


def endings(values, decks, tableau):
    """Each hand's total and cards, with how many fifth and sixth cards end the coup so."""
    shoe = Counter({value: decks * (16 if value == 0 else 4) - values.count(value) for value in range(10)})
    p, b = sum(values[:2]) % 10, sum(values[2:]) % 10
    ways = Counter()
    for fifth in range(10):
        for sixth in range(10):
            if max(p, b) >= 8:
                ending = p, 2, b, 2
            elif p not in tableau["player_draws"]:
                ending = (p, 2, (b + fifth) % 10, 3) if b in tableau["banker_draws"] else (p, 2, b, 2)
            elif fifth in tableau["banker_draws_against"][str(b)]:
                ending = (p + fifth) % 10, 3, (b + sixth) % 10, 3
            else:
                ending = (p + fifth) % 10, 3, b, 2
            ways[ending] += shoe[fifth] * (shoe[sixth] - (fifth == sixth))
    return +ways


def coups(decks, tableau):
    """Each kind of coup in the config's words, with how many deals give it."""
    ways, known = Counter(), {}
    for (player, banker), first in first_fours(decks).items():
        values = (*player[:2], *banker[:2])
        if values not in known:
            known[values] = endings(values, decks, tableau)
        for ending, rest in known[values].items():
            ways[ending + player[2:] + banker[2:]] += first * rest
    return [(described(*coup), count) for coup, count in ways.items()]


def described(p, p_cards, b, b_cards, p_pair, p_suited, b_pair, b_suited):
    return {
        "winner": "tie" if p == b else "player" if p > b else "banker",
        "natural": (p >= 8 and p_cards == 2) or (b >= 8 and b_cards == 2),
        "margin": max(p, b) - min(p, b),
        "cards": p_cards + b_cards,
        "player_total": p,
        "banker_total": b,
        "player_cards": p_cards,
        "banker_cards": b_cards,
        "player_pair": p_pair,
        "banker_pair": b_pair,
        "player_suited": p_suited,
        "banker_suited": b_suited,
    }


def line_paid(lines, coup):
    for number, line in enumerate(lines):
        if all(coup[name] in values for name, values in line.items() if name != "odds"):
            return number
    return None
