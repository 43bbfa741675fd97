import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx
from server_process import eventually, serving

from uniconv_hf import Ledger

CONVERSATIONS = 50


def script(number):
    return [
        f"A restaurant in the {('north', 'south', 'east', 'west')[number % 4]}, please.",
        f"Book Izmir Grill for {1 + number % 8} people on Friday at 7pm",
        "Yes",
        f"Thank you, that is all for guest {number}.",
    ]


def test_no_turn_is_lost_crossed_or_doubled_when_a_server_is_killed_and_the_database_crashes(postgres, url, tmp_path):
    options, answered = (f"--store={url}", f"--ledger={url}", "--confirm=always"), []
    with (
        serving(tmp_path, *options) as (doomed, first),
        serving(tmp_path, *options) as (_, second),
        httpx.Client(timeout=120, trust_env=False) as client,
        ThreadPoolExecutor(2 * CONVERSATIONS) as pool,
    ):

        def send(body, start):
            for attempt in range(start, start + 400):
                with suppress(httpx.TransportError):
                    response = client.post(f"{(first, second)[attempt % 2]}/webhooks/rest/webhook", json=body)
                    if response.status_code != 503:
                        return response.raise_for_status().json()[0]["text"]
                time.sleep(0.1)
            raise AssertionError("No server answered.")

        def converse(number):
            turns = []
            for at, message in enumerate(script(number)):
                body = {"sender": f"guest {number}", "message": message, "message_id": str(at)}
                twin = pool.submit(send, body, number + at + 1)  # An impatient client, at the other server.
                turns.append((message, send(body, number + at)))
                assert twin.result() == turns[-1][1]
                answered.append(number)
            return turns

        held = [pool.submit(converse, number) for number in range(CONVERSATIONS)]
        eventually(lambda: len(answered) >= 60)
        postgres.stop()
        postgres.start()
        eventually(lambda: len(answered) >= 110)
        doomed.kill()
        postgres.stop()
        postgres.start()
        held = [future.result() for future in held]
        entries = Ledger(url).entries()
        assert sorted(entry.conversation_id for entry in entries) == sorted(f"guest {n}" for n in range(CONVERSATIONS))
        for entry in entries:
            number, stored = (
                int(entry.conversation_id.split()[1]),
                client.get(f"{second}/conversations/{entry.conversation_id}").json(),
            )
            assert [(turn["user"], turn["reply"]) for turn in stored["turns"]] == held[number]
            assert (entry.reference in held[number][2][1], entry.slots["bookpeople"]) == (True, str(1 + number % 8))
        assert client.get(f"{second}/health").status_code == 200
