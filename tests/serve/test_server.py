import httpx
from playwright.sync_api import expect
from server_process import ask, serving

CALLBACK = """
from uniconv_hf import Booking

def book(request):
    return Booking("MINE" + request.slots["bookpeople"])
"""
MARKUP = "<img src=x onerror=alert(1)> **bold** [link](x)"


def test_an_answered_turn_survives_a_kill_and_the_callback_books(tmp_path):
    (tmp_path / "bookings.py").write_text(CALLBACK)
    replies = []
    for message in ("I want to book a table at Izmir Grill on Friday at 7pm.", "For 4 people."):
        with serving(tmp_path, "--book=bookings:book", "--no-page") as (_, address):
            body = {"sender": "ann", "message": message}
            replies += httpx.post(f"{address}/webhooks/rest/webhook", json=body, timeout=60, trust_env=False).json()
    assert ["MINE4" in reply["text"] for reply in replies] == [False, True]


def test_the_page_in_a_browser(tmp_path, browser):
    (tmp_path / "restaurant.csv").write_text(f"name,food,pricerange,area,address\nMo's,thai,cheap,north,{MARKUP}\n")
    with serving(tmp_path, "--database=.", "--token=sesame") as (_, address):
        assert httpx.get(address, timeout=60, trust_env=False).status_code == 401
        context = browser.new_context(http_credentials={"username": "ann", "password": "sesame"})
        page, other, outside = context.new_page(), context.new_page(), []
        context.route(lambda url: not url.startswith(address), lambda r: (outside.append(r.request.url), r.abort()))
        page.goto(address)
        ask(page, "A cheap restaurant in the north, please.")
        expect(page.locator("#state")).to_contain_text("north")
        expect(page.locator("#matches")).to_contain_text(MARKUP)
        assert MARKUP in ask(page, "What is the address?")
        ask(page, MARKUP)
        expect(page.locator("#chat [data-testid=user]").last).to_have_text(MARKUP)
        assert page.locator("#chat :is(img, strong, a), #matches :is(img, strong, a)").count() == 0
        other.goto(address)
        ask(other, "An expensive restaurant, please.")
        expect(other.locator("#state")).to_contain_text("expensive")
        expect(other.locator("#state")).not_to_contain_text("north")
        page.get_by_role("button", name="Start again").click()
        expect(page.locator("#state")).not_to_contain_text("north")
        assert outside == []
        assert context.request.post(f"{address}/gradio_api/upload").status == 404
