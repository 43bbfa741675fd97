from contextlib import closing

import openpyxl
import pytest
from postgres_server import execute
from server_process import eventually
from workbooks import workbook

from uniconv_hf import Agent, Database, Ledger, UniConvError
from uniconv_hf.serve import upkeep
from uniconv_hf.serve.dispatcher import Dispatcher
from uniconv_hf.serve.store import open_store
from uniconv_hf.sql import StorageError
from uniconv_hf.tables import source

HEADER, ALDER, BIRCH = "Name,Colour,Price (GBP)\n", "Alder,red,120\n", "Birch,blue,250\n"
SCHEMA = "format_version: 2\ndomains:\n  canoe:\n    table: canoes\n    booking: [booking_date]\n"
TABLE = "CREATE TABLE canoes (name text, colour text, price_gbp numeric(6, 2), roof boolean, built date);"
ROWS = "INSERT INTO canoes VALUES ('Alder', 'red', 120, true, '2020-03-04'), ('Birch', 'blue', 250.5, false, NULL)"


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(source, "QUIET_SECONDS", 0)


def names(database):
    return [row["name"] for row in database.rows(database.domains[0])]


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("", "empty|no table|no row"),
        (HEADER, "row"),
        (HEADER + "Alder,r", "middle of a line"),
        (HEADER + "Alder,red,1", "middle of a line"),
        (HEADER + ALDER + 'Birch,"blue\n', "canoes.csv"),
        ("Colour,Price (GBP)\nred,120\nblue,250\n", "lost its column"),
        (None, "no file"),
    ],
)
def test_a_broken_file_leaves_the_last_good_table_and_is_reported_once(tmp_path, caplog, text, named):
    (file := tmp_path / "canoes.csv").write_text(HEADER + ALDER + BIRCH)
    good = Database.open(file)
    file.unlink() if text is None else file.write_text(text)
    assert good.source.latest() is good.source.latest() is good
    assert any(words in good.source.problem for words in named.split("|"))
    assert caplog.text.count("last good") == 1
    file.write_text(HEADER + BIRCH)
    assert (names(good.source.latest()), good.source.problem, names(good)) == (["Birch"], None, ["Alder", "Birch"])


@pytest.mark.parametrize("text", [HEADER + "Birch,,250\n", "Name,Price (GBP)\nBirch,250\n"])
def test_a_column_that_is_emptied_or_removed_is_only_unknown(tmp_path, text):
    (file := tmp_path / "canoes.csv").write_text(HEADER + ALDER + BIRCH)
    before = Database.open(file)
    file.write_text(text)
    after = before.source.latest()
    assert (after.rows("canoe"), after.schema.pairs) == ([{"name": "Birch", "price_gbp": "250"}], before.schema.pairs)


def test_a_half_written_workbook_is_not_used(tmp_path):
    book = openpyxl.Workbook()
    for line in (HEADER, ALDER, BIRCH):
        book.active.append(line.strip().split(","))
    book.save(file := tmp_path / "canoes.xlsx")
    good = Database.open(file)
    file.write_bytes(file.read_bytes()[:-100])
    assert (good.source.latest() is good, "canoes.xlsx" in good.source.problem) == (True, True)


def test_a_server_sees_a_changed_file(agent, tmp_path, monkeypatch):
    monkeypatch.setattr(upkeep, "REFRESH_SECONDS", 0.05)
    (file := tmp_path / "canoes.csv").write_text(HEADER + ALDER + BIRCH)
    with closing(Dispatcher(Agent.from_model(agent.network, None, file), open_store(None))) as desk:
        assert "Alder" in desk.say("ann", "The cheapest canoe?").result(60).reply
        file.write_text(HEADER + ALDER + BIRCH + "Cedar,green,80\n")
        eventually(lambda: "Cedar" in names(desk.agent.database))
        assert "Cedar" in desk.say("ann", "Any green ones?").result(60).reply


@pytest.mark.parametrize("change", ["DELETE FROM canoes WHERE name = 'Alder'", "DELETE FROM canoes"])
def test_a_row_that_vanished_after_it_was_offered_is_not_booked(agent, url, tmp_path, monkeypatch, change):
    monkeypatch.setattr(upkeep, "REFRESH_SECONDS", 600)
    execute(url, TABLE + ROWS)
    (tmp_path / "schema.yaml").write_text(SCHEMA)
    database, ledger = Database.open(url, schema_file=tmp_path / "schema.yaml"), Ledger(url)
    own = Agent(agent.network, None, database, ledger.book, confirm="always")
    with closing(Dispatcher(own, open_store(url))) as desk:
        assert desk.say("ann", "Book Alder for tomorrow").result(60).awaiting == "confirmation"
        execute(url, change)
        assert "no longer listed" in desk.say("ann", "Yes").result(60).reply
        assert ledger.entries() == []
        execute(url, f"DELETE FROM canoes; {ROWS}")
        desk._upkeep.refresh()
        for message in ("Book Alder for tomorrow", "Yes"):
            desk.say("bob", message).result(60)
        assert [entry.what for entry in ledger.entries()] == ["Alder"]


def test_a_change_to_other_rows_does_not_make_a_booking_turn_begin_again(agent, tmp_path, monkeypatch):
    monkeypatch.setattr(upkeep, "REFRESH_SECONDS", 600)
    (tmp_path / "schema.yaml").write_text(SCHEMA)
    (file := tmp_path / "canoes.csv").write_text(HEADER + ALDER + BIRCH)
    requests, heard, understand = [], [], Agent.understand
    own = Agent.from_model(agent.network, None, tmp_path, requests.append, confirm="always")
    with closing(Dispatcher(own, open_store(None))) as desk:
        assert desk.say("ann", "Book Alder for tomorrow").result(60).awaiting == "confirmation"
        file.write_text(HEADER + ALDER + BIRCH + "Cedar,green,80\n")
        monkeypatch.setattr(Agent, "understand", lambda *given, **o: heard.append(given[2]) or understand(*given, **o))
        desk.say("ann", "Yes").result(60)
        assert "Cedar" in names(desk.agent.database)
    assert (heard, [request.name for request in requests]) == ([["Yes"]], ["Alder"])


@pytest.mark.parametrize("hidden", [[3], [3, "B"]])
@pytest.mark.parametrize(("choice", "told"), [("2", "no longer listed"), ("3", "Shall I book Cedar")])
def test_free_rows_keep_their_numbers_when_one_is_hidden(tmp_path, hidden, choice, told):
    (tmp_path / "schema.yaml").write_text("domains: {canoe: {booking: [date, time]}}")
    workbook(file := tmp_path / "canoes.xlsx", Sheet1=(text := HEADER + ALDER + BIRCH + "Cedar,green,80\nElm,red,9\n"))
    database, ledger = Database.open(tmp_path, audience="public"), Ledger(tmp_path / "ledger")
    chat = Agent.from_pretrained(database=database, ledger=ledger, confirm="always").conversation()
    assert "(2) Birch" in chat.say("Which canoes are free on Tuesday at 2pm?").reply
    workbook(file, hidden, Sheet1=text)
    turn = chat.agent.refreshed().conversation(chat.record).say(choice)
    assert (told in turn.reply, "Cedar" in turn.reply, "Birch" in turn.reply) == (True, choice == "3", False), (
        turn.reply
    )
    assert (turn.awaiting == "confirmation") == (choice == "3")


@pytest.mark.parametrize(
    "messages",
    [
        ["The cheapest canoe", "Book it for tomorrow"],
        ["A red canoe", "Book it for tomorrow"],
        ["List the canoes", "Book the first one for tomorrow"],
    ],
)
@pytest.mark.parametrize("rest", ["Alder,green,300\n", "Alder,red,500\n"])
def test_a_row_is_not_booked_because_another_has_its_name(agent, tmp_path, messages, rest):
    (tmp_path / "schema.yaml").write_text(SCHEMA)
    (file := tmp_path / "canoes.csv").write_text(HEADER + ALDER + "Alder,green,300\n" + BIRCH)
    requests = []
    chat = Agent.from_model(agent.network, None, tmp_path, requests.append, confirm="always").conversation()
    assert [chat.say(message) for message in messages][-1].awaiting == "confirmation"
    file.write_text(HEADER + rest + BIRCH)
    chat.agent = chat.agent.refreshed()
    assert ("no longer listed" in chat.say("Yes").reply, requests) == (True, [])
    for message in ("The first one", "Book it", "Yes"):
        chat.say(message)
    assert "120" not in [request.row["price_gbp"] for request in requests]


def test_a_new_file_is_offered_without_the_columns_that_are_hidden_elsewhere(agent, tmp_path):
    (tmp_path / "schema.yaml").write_text(SCHEMA + "    slots:\n      price_gbp: {hidden: true}\n")
    (tmp_path / "canoes.csv").write_text(HEADER + ALDER + BIRCH)
    before = Agent.from_model(agent.network, None, tmp_path)
    (tmp_path / "kayaks.csv").write_text(HEADER + "Cedar,green,80\n")
    after = before.refreshed()
    assert (after.domains, after.database.rows("kayak")) == (["canoe", "kayak"], [{"name": "Cedar", "colour": "green"}])
    assert "Cedar" in after.conversation().say("A green kayak").reply


def test_a_new_column_is_seen_and_a_read_that_failed_is_tried_again(url, monkeypatch):
    def out_of_reach(_):
        raise StorageError("It is out of reach.")

    execute(url, TABLE + ROWS)
    live = Database.open(url).source
    for price in range(8):
        execute(url, f"UPDATE canoes SET price_gbp = {price}")
        live.latest()
    execute(url, "ALTER TABLE canoes ADD wood text DEFAULT 'ash'")
    with monkeypatch.context() as patch:
        patch.setattr(source.PostgresTables, "sheets", out_of_reach)
        assert "wood" not in live.latest().rows("canoe")[0]
    assert live.latest().rows("canoe")[0]["wood"] == "ash"


def test_an_emptied_table_matches_nothing(agent, url):
    execute(url, TABLE + ROWS)
    before = Agent.from_model(agent.network, None, url)
    execute(url, "DELETE FROM canoes")
    chat = before.refreshed().conversation()
    for message in ("Hello", "The cheapest one", "How many are there?", "A red canoe under 200"):
        turn = chat.say(message)
    assert (turn.match_count, "no canoe" in turn.reply) == (0, True)


def test_postgresql_tables_are_read_only_typed_and_outlast_an_outage(postgres, url, uniconv, tmp_path):
    with pytest.raises(UniConvError, match="no table"):
        Database.open(url)
    execute(url, TABLE + ROWS)
    open_store(url).close()
    database = Database.open(url, audience="public")
    [spec] = (database.schema.domains[domain] for domain in database.domains)
    assert [slot.kind for slot in spec.slots.values()][2:5] == ["number", "boolean", "date"]
    postgres.stop()
    try:
        assert (database.source.latest() is database, "secret" in database.source.problem) == (True, False)
    finally:
        postgres.start()
    execute(url, "UPDATE canoes SET name = 'Ash' WHERE name = 'Alder'; CREATE TABLE staff AS SELECT 'Jo' AS name")
    assert (sorted(names(latest := database.source.latest())), latest.domains) == (["Ash", "Birch"], database.domains)
    execute(url, "DROP TABLE staff")
    assert "--schema" in uniconv("init", url, "--output", tmp_path)[1]
    options = "--database", url, "--schema", tmp_path / "schema.yaml"
    assert "Birch" in uniconv("chat", *options, lines="The most expensive one?\n")[1]
    execute(url, "CREATE SEQUENCE counter; CREATE VIEW writes AS SELECT nextval('counter') AS name")
    with pytest.raises(UniConvError, match="read-only"):
        Database.open(url)
