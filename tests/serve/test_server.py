import httpx
from server_process import eventually, serving

CALLBACK = """
from uniconv_hf import Booking

def book(request):
    return Booking("MINE" + request.slots["bookpeople"])
"""


def test_an_answered_turn_survives_a_kill_and_the_callback_books(tmp_path):
    (tmp_path / "bookings.py").write_text(CALLBACK)
    replies = []
    for message in ("I want to book a table at Izmir Grill on Friday at 7pm.", "For 4 people."):
        with serving(tmp_path, "--book=bookings:book", "--no-page") as (_, address):
            body = {"sender": "ann", "message": message}
            replies += httpx.post(f"{address}/webhooks/rest/webhook", json=body, timeout=60, trust_env=False).json()
    assert ["MINE4" in reply["text"] for reply in replies] == [False, True]


def test_the_log_has_no_message_unless_it_is_asked_for(tmp_path):
    (tmp_path / "failing.py").write_text("def book(request):\n    raise KeyError(request.name)\n")
    body = {"sender": "ann", "message": "Book Izmir Grill for 4 people on Friday at 7pm"}
    for number, options in enumerate([(), ("--log-messages",)]):
        with serving(tmp_path, "--book=failing:book", f"--store={number}", *options) as (process, address):
            httpx.post(f"{address}/webhooks/rest/webhook", json=body, timeout=60, trust_env=False)
            eventually(lambda: any(line.startswith("KeyError") for line in process.log))
            assert ("Izmir" in "".join(process.log)) == bool(options)
