from controller.daemon.inbox import Inbox
from controller.game.inputs import Button, End, Frozen, Pressed


def taken(inbox, timeout):
    return [arrival.happened for arrival in inbox.take(timeout)[0]]


def test_a_wait_that_is_over_before_it_begins_does_not_last_for_ever():
    inbox = Inbox()
    for microseconds in [1, 2, 5, 20] * 500:
        inbox.put([(End(), b"")])
        assert taken(inbox, 1) == [End()]
        assert taken(inbox, microseconds / 1e6) == []


def test_a_press_that_may_overtake_a_card_comes_as_after_a_freeze():
    inbox, press = Inbox(), Pressed(Button.RESULT)
    inbox.put_in_turn([(press, b"")])
    inbox.catch_up = lambda: False
    inbox.put_in_turn([(press, b"")])
    assert taken(inbox, 0) == [press, Frozen(), press]
