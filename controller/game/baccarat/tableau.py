"""The third-card rules, as data."""

from controller.game.values import Value

ANY = (0, 1, 2, 3, 4, 5, 6, 7, 8, 9)


class Tableau(Value):
    """Who takes a third card when neither hand is a natural."""

    player_draws: tuple[int, ...] = (0, 1, 2, 3, 4, 5)
    banker_draws: tuple[int, ...] = (0, 1, 2, 3, 4, 5)  # when Player stood
    banker_draws_against: tuple[tuple[int, ...], ...] = (  # Player's third card, by Banker's total
        ANY,  # 0
        ANY,  # 1
        ANY,  # 2
        (0, 1, 2, 3, 4, 5, 6, 7, 9),  # 3
        (2, 3, 4, 5, 6, 7),  # 4
        (4, 5, 6, 7),  # 5
        (6, 7),  # 6
        (),  # 7
    )

    @property
    def standard(self) -> bool:
        return self == Tableau()
