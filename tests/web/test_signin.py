from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from starlette.responses import JSONResponse
from starlette.routing import Route

from controller.settings.board import Site
from controller.web.guards import guarded
from controller.web.server import serving
from controller.web.signin import SignIns, Throttle
from controller.web.streams import Broadcast
from controller.web.supervisors import Supervisors
from tests.rigs.visitor import NAME, PIN, Visitor, next_event


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.setattr("controller.web.supervisors._SCHEME", "scrypt$1024$8$1")  # quicker
    monkeypatch.setattr("controller.web.streams.BEAT_SECONDS", 0.2)
    site = SimpleNamespace(now=0.0, supervisors=Supervisors(tmp_path / "supervisors.json"))
    site.supervisors.add(NAME, PIN)
    sign_ins = SignIns(site.supervisors, minutes=60, clock=lambda: site.now)

    async def private(request):
        return JSONResponse(sign_ins.require(request))

    async def events(request):
        broadcast = Broadcast(1)
        broadcast.publish("secret")
        return broadcast.stream(lambda: sign_ins.who(request))

    routes = [*sign_ins.routes, Route("/private", private, methods=["GET", "POST"]), Route("/events", events)]
    with serving(guarded(routes, ()), Site(listen="127.0.0.1:0")) as url:
        site.visitor = Visitor(url)
        yield site


def test_a_name_is_known_however_it_is_typed(site):
    assert site.visitor.get("/private").status == 401
    cookie = site.visitor.sign_in(" s-104 ").headers["set-cookie"].lower()
    assert "httponly" in cookie
    assert "samesite=strict" in cookie
    assert site.visitor.get("/private").json == NAME


def test_a_wrong_name_and_a_wrong_pin_look_alike(site):
    answers = [site.visitor.sign_in(pin="000000"), site.visitor.sign_in(name="S-999")]
    assert [(answer.status, answer.error) for answer in answers] == [(401, "Wrong name or PIN.")] * 2
    assert site.visitor.cookie == ""


def test_wrong_tries_are_throttled_even_when_sent_together(site):
    with ThreadPoolExecutor(8) as pool:
        answers = pool.map(lambda n: site.visitor.sign_in(pin=f"00000{n}").status, range(8))
    assert sorted(answers) == [401] * 5 + [429] * 3
    barred = site.visitor.sign_in()
    assert (barred.status, barred.headers["retry-after"]) == (429, "15")
    site.now += 15
    assert site.visitor.sign_in().status == 200


def test_one_devices_wrong_tries_do_not_bar_another(site):
    prankster = Visitor(site.visitor.url, address="127.0.0.2")
    assert [prankster.sign_in(pin="000000").status for _ in range(6)][-1] == 429
    assert site.visitor.sign_in().status == 200


def test_the_wait_doubles_up_to_a_quarter_of_an_hour():
    throttle, waits = Throttle(2, lambda: 0), []
    for _ in range(10):
        throttle.count("key")
        waits.append(throttle.wait("key"))
    assert waits == [0, 15, 30, 60, 120, 240, 480, 900, 900, 900]


def test_a_flood_of_names_frees_no_barred_one(monkeypatch):
    monkeypatch.setattr(Throttle, "MOST_KEYS", 10)
    throttle = Throttle(2, lambda: 0)
    for key in ["barred", "barred", *range(100), 0]:
        throttle.count(key)
    assert throttle.wait("barred") == 15
    assert throttle.wait(0) == 0


def test_a_change_renews_a_sign_in_and_looking_does_not(site):
    site.visitor.sign_in()
    site.now = 3599
    assert site.visitor.post("/private", {}).status == 200
    site.now += 3599
    assert site.visitor.get("/private").status == 200
    site.now += 1
    assert site.visitor.post("/private", {}).status == 401


@pytest.mark.parametrize(
    "ending",
    [
        lambda site: site.visitor.send("DELETE", "/api/sign-in"),
        lambda site: site.supervisors.remove(NAME),
        lambda site: site.supervisors.add(NAME, "a new password"),
        lambda site: site.supervisors.path.write_text("damaged"),
        lambda site: setattr(site, "now", 3600),
    ],
    ids=["signed out", "removed", "new PIN", "damaged file", "expired"],
)
def test_an_ended_sign_in_loses_its_cookie_and_its_stream(site, ending):
    site.visitor.sign_in()
    cookie = site.visitor.cookie
    with site.visitor.open("GET", "/events") as stream:
        assert next_event(stream) == "secret"
        ending(site)
        assert None in (next_event(stream) for _ in range(20))
    assert site.visitor.get("/private", cookie=cookie).status == 401
