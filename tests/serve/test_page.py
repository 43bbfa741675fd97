"""The chat page, in a real browser."""

import http.server
import threading

import httpx
import pytest
from fastapi.testclient import TestClient
from playwright.sync_api import expect
from server_process import ask, eventually, serving

from uniconv_hf import Ledger
from uniconv_hf.serve import page as page_module
from uniconv_hf.serve.api import create_app

MARKUP = "<img src=x onerror=alert(1)> **bold** [link](x)"
BOOK = "Book Izmir Grill for 4 people on Friday at 7pm"
SLOW = """
import pathlib, time
from uniconv_hf import Ledger

def book(request):
    booking = Ledger("ledger.db").book(request)
    pathlib.Path("entered").touch()
    while not pathlib.Path("go").exists():
        time.sleep(0.05)
    return booking
"""
expect.set_options(timeout=30_000)


def said(page):
    return page.locator("#said [data-testid=user]")


def type_and_send(page, message):
    page.get_by_placeholder("Type a message").fill(message)
    page.keyboard.press("Enter")


def reference(folder):
    [entry] = Ledger(folder / "ledger.db").entries()
    return entry.reference


def test_text_stays_text_and_visitors_stay_apart(tmp_path, browser):
    (tmp_path / "restaurant.csv").write_text(f"name,food,pricerange,area,address\nMo's,thai,cheap,north,{MARKUP}\n")
    with serving(tmp_path, "--database=.", "--token=sesame") as (_, address):
        assert [httpx.get(address + path, trust_env=False).status_code for path in ("/", "/chat/")] == [401, 401]
        credentials, outside = {"username": "ann", "password": "sesame"}, []
        page, other = (browser.new_page(http_credentials=credentials) for _ in range(2))
        page.route(lambda url: not url.startswith(address), lambda r: (outside.append(r.request.url), r.abort()))
        page.goto(address)
        ask(page, "A cheap restaurant in the north, please.")
        expect(page.locator("#state")).to_contain_text("north")
        expect(page.locator("#matches")).to_contain_text(MARKUP)
        assert MARKUP in ask(page, "What is the address?")
        ask(page, MARKUP)
        expect(said(page).last).to_have_text(MARKUP)
        assert page.locator("img, strong, a").count() == 0
        other.goto(address)
        ask(other, "An expensive restaurant, please.")
        expect(other.locator("#state")).to_have_text("in the expensive price range")
        page.get_by_role("button", name="Start again").click()
        expect(said(page)).to_have_count(0)
        expect(page.locator("#state")).to_be_hidden()
        assert outside == []


def test_a_phone_and_a_keyboard_can_remove_a_wish_and_answer_a_proposal(tmp_path, browser):
    with serving(tmp_path, "--ledger=ledger.db", "--confirm=always") as (_, address):
        page = browser.new_page(viewport={"width": 320, "height": 568})
        page.goto(address)
        ask(page, "A cheap restaurant in the north, please.")
        for name in ("Remove restaurant: in the north", "Remove restaurant: in the cheap"):
            page.get_by_role("button", name=name).press("Enter")
            expect(page.get_by_role("button", name=name)).to_have_count(0)
        expect(page.get_by_role("heading", name="The first 20 of 120 matches")).to_be_visible()
        assert page.locator("tbody tr").count() == 20
        ask(page, BOOK)
        page.set_viewport_size({"width": 360, "height": 330})  # With its keyboard open.
        expect(page.get_by_label("Message")).to_be_in_viewport(ratio=1)
        page.set_viewport_size({"width": 320, "height": 568})
        page.get_by_role("button", name="Yes").press("Enter")
        expect(page.locator("#bookings")).to_contain_text("Booked: Izmir Grill")
        expect(page.get_by_role("log").get_by_test_id("bot").last).to_contain_text(reference(tmp_path))
        expect(page.get_by_test_id("bot").last).to_be_in_viewport(ratio=0.9)
        expect(page.get_by_role("button", name="Yes")).to_be_hidden()
        expect(page.get_by_label("Message")).to_be_focused()
        assert page.get_by_label("Message").bounding_box()["width"] > 200
        assert page.evaluate("document.documentElement.scrollWidth") <= 320


def test_the_chat_outlasts_a_reload_no_network_and_a_server_killed_while_it_books(tmp_path, browser):
    (tmp_path / "slow.py").write_text(SLOW)
    page, options = browser.new_page(), ("--book=slow:book", "--callback-seconds=60")
    with serving(tmp_path, *options) as (_, address):
        page.goto(address)
        ask(page, "Hello")
        page.reload()
        expect(said(page)).to_have_text(["Hello"])
        page.context.set_offline(True)
        type_and_send(page, "A restaurant, please.")
        expect(page.get_by_role("status")).to_contain_text("Trying again")
        page.context.set_offline(False)
        expect(said(page)).to_have_count(2)
        type_and_send(page, BOOK)
        eventually((tmp_path / "entered").exists)
        expect(page.get_by_role("status")).to_have_text("Working…")
        page.keyboard.type("Thank")
    expect(page.get_by_role("alert")).to_contain_text("got no answer")
    (tmp_path / "go").touch()
    with serving(tmp_path, *options, f"--port={address.rpartition(':')[2]}"):
        page.get_by_role("button", name="Send again").click()
        expect(page.locator("#bookings")).to_contain_text(reference(tmp_path))
        expect(page.get_by_label("Message")).to_have_value("Thank")
        page.goto("about:blank")
        page.go_back()
        expect(said(page)).to_have_text(["Hello", "A restaurant, please.", BOOK])


def test_starting_again_during_a_slow_booking_still_shows_it(tmp_path, browser):
    (tmp_path / "slow.py").write_text(SLOW)
    with serving(tmp_path, "--book=slow:book", "--callback-seconds=60") as (_, address):
        page = browser.new_page()
        page.goto(address)
        ask(page, "Hello")
        type_and_send(page, BOOK)
        eventually((tmp_path / "entered").exists)
        page.get_by_role("button", name="Start again").click()
        page.reload()
        (tmp_path / "go").touch()
        expect(page.get_by_role("log")).to_contain_text("Your bookings are kept.")
        expect(said(page)).to_have_count(0)
        assert reference(tmp_path) in page.get_by_role("log").inner_text()
        assert reference(tmp_path) in ask(page, "What was my reference?")


def test_one_tag_puts_it_on_a_site_with_no_token(tmp_path, browser):
    class Site(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(f'<!doctype html><iframe src="{address}/chat/" height="500"></iframe>'.encode())

    (tmp_path / "words.yaml").write_text('title: "Mo & <b>Co"\ngreeting: "Hungry?"\n')
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Site) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        origin = f"http://localhost:{site.server_port}"
        with serving(tmp_path, "--token=sesame", f"--embed={origin}", "--wording=words.yaml") as (_, address):
            page = browser.new_page()
            page.goto(origin)
            frame = page.frame_locator("iframe")
            expect(frame.get_by_role("heading", level=1)).to_have_text("Mo & <b>Co")
            expect(frame.get_by_test_id("bot")).to_have_text(["Hungry?"])
            frame.get_by_label("Message").fill("A museum, please.")
            frame.get_by_role("button", name="Send").click()
            expect(frame.locator("#state")).to_contain_text("museum")
            with httpx.Client(base_url=address, trust_env=False) as client:
                assert client.get("/chat/").headers["content-security-policy"].endswith(f"'self' {origin}")
                assert {client.get(path).status_code for path in ("/", "/metrics", "/conversations/a")} == {401}
        site.shutdown()


@pytest.fixture
def client(agent, tmp_path):
    with TestClient(create_app(agent, tmp_path / "store"), headers={"Visitor": "a" * 32}) as client:
        yield client


def test_a_button_on_a_stale_page_does_nothing(client):
    client.post("/chat/messages", json={"id": "1", "text": "Hello"})
    assert client.post("/chat/messages", json={"id": "2", "text": "Yes", "after": 0}).status_code == 409
    assert client.get("/chat/conversation").json()["turn_count"] == 1
    assert client.get("/chat/conversation", headers={"Visitor": "b" * 32}).json()["turn_count"] == 0
    assert client.get("/chat/conversation", headers={"Visitor": "ann"}).status_code == 422


def test_a_visitors_rate_is_limited(client, monkeypatch):
    monkeypatch.setattr(page_module, "A_MINUTE_FOR_A_VISITOR", 1)
    assert 429 in [client.get("/chat/conversation").status_code for _ in range(3)]
    assert client.get("/chat/conversation", headers={"Visitor": "b" * 32}).status_code == 200
