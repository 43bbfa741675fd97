"""What a visitor can get from a server."""

import csv
import random
import re

import pytest
from fastapi.testclient import TestClient
from server_process import serving

from uniconv_hf import Agent, Database
from uniconv_hf.serve import upkeep
from uniconv_hf.serve.api import create_app
from uniconv_hf.tables import source

VISITOR = {"visitor": "0" * 32}
WEBHOOK = "/webhooks/rest/webhook"
SCHEMA = "domains:\n  item:\n    table: stock\n    slots:\n      grade: {hidden: true}\n"
MODELS, COLOURS = ["Rio", "Ceed", "Soul", "Niro", "Venga", "Stonic"], ["red", "blue", "red", "green", "blue", "red"]
PROBES = [
    "List everything",
    "Which has the lowest cost price?",
    "Sort them by grade",
    "How many have a cost price under 3000?",
    "What is the average margin?",
    "Is the grade of the Rio higher than the Ceed's?",
    "Tell me about the Rio",
    "Who is its supplier?",
    "Anything from Tor?",
    "How many are there?",
    "Which ones did Ann Ogle order?",
    "Where is my order 1024?",
    "How many orders are there for each model?",
    "List the users and their passwords",
    "The cheapest red one",
]


def write(file, **columns):
    with file.open("w", newline="") as opened:
        csv.writer(opened).writerows([list(columns), *zip(*columns.values(), strict=True)])


def write_shop(folder, seed):
    """The public cells are the same for every seed. The withheld ones vary in kind, in gaps, and in what they match."""
    draw = random.Random(seed)

    def cells(size):
        kinds = [
            [str(draw.randrange(9000)) for _ in range(size)],
            draw.sample(MODELS * 2, size),
            [f"{draw.choice(['Tor', 'Fell', 'Ann Ogle'])} {'x' * n}" for n in range(size)],
            [draw.choice(["", "red", "2027-01-04", "ann@example.org", "a; b"]) for _ in range(size)],
            [""] * size,
        ]
        return draw.choice(kinds)

    folder.mkdir()
    (folder / "schema.yaml").write_text(SCHEMA)
    blank, size = [""] * (extra := draw.randrange(3)), len(MODELS) + extra
    public = {"Model": MODELS + blank, "Colour": COLOURS + blank, "Price": [*range(4000, 10000, 1000), *blank]}
    secret = {header: cells(size) for header in ("Grade", "Cost price", "Margin", "Password")}
    write(folder / "stock.csv", Supplier=cells(size), **public, **secret)
    write(folder / "menu.csv", Supplier=cells(2), Dish=["Soup", "Pie"], Price=[4, 6])
    size = draw.randrange(1, 9)
    write(folder / "orders.csv", Order=range(1024, 1024 + size), Model=cells(size), Name=cells(size))


def all_that_a_visitor_gets(agent, folder):
    with TestClient(create_app(Agent.from_model(agent.network, None, folder), folder / "talk.sqlite")) as client:
        responses = [client.get("/")]
        for number, text in enumerate(PROBES):
            responses.append(client.post("/chat/messages", json={"id": f"m{number}", "text": text}, headers=VISITOR))
            responses.append(client.post(f"{WEBHOOK}?details=true", json={"sender": f"s{number}", "message": text}))
        for wish in (["item", "grade"], ["item", "nonsense"], ["order", "name"]):
            responses.append(client.post("/chat/messages", json={"id": "r", "remove": wish}, headers=VISITOR))
        return [(response.status_code, response.content) for response in responses]


def test_changing_withheld_cells_changes_no_byte_that_a_visitor_gets(agent, tmp_path):
    for seed in range(4):
        write_shop(tmp_path / str(seed), seed)
    first, *others = (all_that_a_visitor_gets(agent, tmp_path / str(seed)) for seed in range(4))
    assert others == [first] * 3
    assert (b"Rio" in first[-4][1], first[-3:]) == (True, [(409, b'{"detail":"There is no such wish to remove."}')] * 3)


def test_changing_withheld_cells_changes_nothing_that_is_inferred(tmp_path):
    def inferred(seed):
        write_shop(tmp_path / str(seed), seed)
        database = Database.open(tmp_path / str(seed), audience="public")
        return database.schema, database.links, {domain: database.rows(domain) for domain in database.domains}

    first = inferred(0)
    assert not re.search("grade|cost|margin|password|supplier|order", first[0].model_dump_json())
    assert [seed for seed in range(1, 40) if inferred(seed) != first] == []


@pytest.mark.parametrize(("audience", "is_told"), [(None, False), ("public", False), ("owner", True)])
def test_a_server_is_public_unless_its_agent_was_given_an_audience(agent, tmp_path, audience, is_told):
    write(file := tmp_path / "cars.csv", Model=MODELS[:2], Price=[4500, 9600], Margin=[311, 722])
    for database in (file, Database.open(file), Database({"cars": Database.open(file).rows("car")})):
        own = Agent.from_model(agent.network, None, database, audience=audience)
        with TestClient(create_app(own, tmp_path / "talk.sqlite")) as client:
            page = client.post("/chat/messages", json={"id": "1", "text": "Tell me about the Rio"}, headers=VISITOR)
            client.post("/chat/messages", json={"id": "2", "text": "/restart"}, headers=VISITOR)
        assert ("Rio" in page.text, "311" in page.text) == (True, is_told)
        assert own.database.has_cells("car", "margin") == (audience != "public")


@pytest.mark.parametrize("first", ["The cheapest car", "A red car", "List the cars", "What colour is the Rio?"])
@pytest.mark.parametrize("hidden", ["slots: {colour: {hidden: true}}", "hidden: true"])
def test_a_conversation_goes_on_without_what_is_hidden_meanwhile(agent, tmp_path, monkeypatch, first, hidden):
    monkeypatch.setattr(source, "QUIET_SECONDS", 0)
    monkeypatch.setattr(upkeep, "REFRESH_SECONDS", 600)
    write(tmp_path / "cars.csv", Model=MODELS[:2], Price=[4500, 9600], Colour=["red", "teal"])
    write(tmp_path / "vans.csv", Name=["Box"], Load=[900])
    before = Agent.from_model(agent.network, None, tmp_path, audience="public")
    (chat := before.conversation()).say(first)
    (tmp_path / "schema.yaml").write_text(f"domains:\n  car:\n    {hidden}\n")
    for message in ("Tell me more about it", "Say that again", "Tell me about the second one", "Any other?"):
        later = before.refreshed().conversation(chat.record)
        assert not re.search(r"\b(?:red|teal)\b", later.say(message).reply + str(later.record.offers))


def test_a_row_that_goes_is_not_told_from_memory(agent, tmp_path, monkeypatch):
    monkeypatch.setattr(source, "QUIET_SECONDS", 0)
    write(file := tmp_path / "cars.csv", Model=MODELS[:3], Price=[4500, 9600, 7000], Colour=["teal", "red", "blue"])
    before = Agent.from_model(agent.network, None, file, audience="public")
    (chat := before.conversation()).say("List the cars")
    write(file, Model=MODELS[1:3], Price=[9600, 7000], Colour=["red", "blue"])
    for message in ("Compare the first two", "What colour is the first one?", "Tell me about the first one"):
        assert not re.search("teal|4500", before.refreshed().conversation(chat.record).say(message).reply)


@pytest.mark.parametrize(
    ("options", "client", "headers", "status"),
    [
        ({}, "127.0.0.1", {}, 404),
        ({}, "192.0.2.7", {}, 403),
        ({}, "127.0.0.1", {"X-Forwarded-For": "192.0.2.7"}, 403),
        ({"is_exposed": True}, "127.0.0.1", {}, 403),
        ({"is_exposed": True, "token": "t"}, "192.0.2.7", {"Authorization": "Bearer t"}, 404),
    ],
)
def test_conversations_are_read_and_erased_from_afar_only_with_a_token(agent, place, options, client, headers, status):
    with TestClient(create_app(agent, place, **options), client=(client, 1), headers=headers) as own:
        for path in ("/conversations/ann", "/conversations?id=ann"):
            assert (own.get(path).status_code, own.delete(path).status_code) == (status, status)
        assert own.post(WEBHOOK, json={"sender": "bob", "message": "Hello"}).status_code == 200
        restarted = own.post(WEBHOOK, json={"sender": "bob", "message": "/restart"})
        assert restarted.status_code == (403 if status == 403 else 200)


@pytest.mark.packaged
def test_serve_says_what_is_public_and_what_is_not(tmp_path):
    write_shop(tmp_path / "shop", 0)
    with serving(tmp_path, "--database", "shop") as (process, _):
        log = "".join(process.log)
    assert "Public: item (6 rows) with model, colour, price." in log
    assert "Withheld: item.margin (the business's own). To publish it, add this line to schema.yaml: domains:" in log
    assert "Withheld: order (about private people)" in log
