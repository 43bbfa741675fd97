"""What each audience gets of an owner's files, as the owner edits, copies and hides things."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from postgres_server import execute
from workbooks import workbook

from uniconv_hf import Agent, Database, UniConvError
from uniconv_hf.tables import source

CARS = "Model,Price,Colour,Cost price,Password\nRio,4500,red,3111,hunter\nCeed,9600,blue,7222,letmein\n"
ORDERS = "Order,Buyer,Email\n1024,Ann Ogle,ann@example.org\n1025,Tom Birt,tom@example.org\n"
HIDING = "domains:\n  car:\n    slots:\n      colour: {hidden: true}\n"
SHOP = """
    CREATE TABLE products (name text, price int, unit_cost int); INSERT INTO products VALUES ('Cap', 9, 4);
    CREATE TABLE users (name text, password_hash text); INSERT INTO users VALUES ('ann', 'x');
    CREATE TABLE hotels (room text, beds int); INSERT INTO hotels VALUES ('Oak', 2);
"""


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(source, "QUIET_SECONDS", 0)


@pytest.fixture
def shop(tmp_path):
    (folder := tmp_path / "shop").mkdir()
    (folder / "cars.csv").write_text(CARS)
    (folder / "orders.csv").write_text(ORDERS)
    return folder


def columns(database):
    return {domain: " ".join(database.schema.domains[domain].slots) for domain in database.domains}


def latest(database):
    return database.source.latest()


def test_the_owner_lacks_only_secrets_and_visitors_figures_and_people_too(shop):
    owner, public = Database.open(shop), Database.open(shop, audience="public")
    assert columns(owner) == {"car": "model price colour cost_price", "order": "order buyer email"}
    assert columns(public) == columns(owner.for_audience("public")) == {"car": "model price colour"}
    with pytest.raises(UniConvError, match="use owner or public"):
        Database.open(shop, audience="everyone")


@pytest.mark.parametrize("has_init", [False, True])
def test_each_line_that_is_printed_publishes_its_own_part(shop, uniconv, has_init):
    text = uniconv("init", shop)[0] == 0 and (shop / "schema.yaml").read_text() if has_init else ""
    (shop / "cars - Copy.csv").write_text(CARS)
    before = Database.open(shop, audience="public").withheld
    assert len(before) == 4
    for own in before:
        (shop / "schema.yaml").write_text(f"{text}{own.remedy.partition('schema.yaml: ')[2]}\n")
        after = Database.open(shop, audience="public").withheld
        assert set(before).difference(after) == {own}


def test_a_complete_schema_keeps_out_what_it_does_not_list_even_from_the_owner(shop, uniconv):
    assert "Withheld from visitors: car.cost_price" in uniconv("init", shop)[1]
    assert "hunter" not in (shop / "schema.yaml").read_text()
    before = columns(Database.open(shop))
    (shop / "cars.csv").write_text("Model,Price,Colour,Cost price,Dents\nRio,4500,red,3111,two\n")
    (shop / "vans.csv").write_text("Model,Load\nBox,900\n")
    assert columns(Database.open(shop)) == before
    code, _, error = uniconv("init", shop)
    assert (code, "move" in error) == (2, False)


def test_a_key_that_visitors_lack_is_inferred_again_and_nothing_links_to_it(tmp_path, caplog):
    (tmp_path / "parts.csv").write_text("Supplier,Part,Order\nTor,Nut,1024\nFell,Bolt,1025\n")
    (tmp_path / "orders.csv").write_text(ORDERS)
    schema = "domains:\n  part: {key: supplier, shown: [supplier, order], slots: {order: {refers_to: order.order}}}"
    (tmp_path / "schema.yaml").write_text(schema)
    public = Database.open(tmp_path, audience="public")
    assert (public.schema.domains["part"].key, public.links, caplog.text) == ("part", [], "")
    assert "supplier" not in public.schema.model_dump_json()


def test_what_appears_later_is_the_owners_alone_until_it_is_published(shop, caplog):
    owner, public = Database.open(shop), Database.open(shop, audience="public")
    (shop / "cars.csv").write_text("Model,Price,Colour,Dents,Buyer\nSoul,800,red,two,Ann Ogle\n")
    (shop / "vans.csv").write_text("Model,Load\nBox,900\n")
    (shop / "a broken.csv").write_text('a,b\n"1\n')
    assert (columns(latest(public)), latest(public).rows("car")[0]["model"]) == ({"car": "model price colour"}, "Soul")
    assert "Withheld: van (new since the start)" in caplog.text
    (shop / "a broken.csv").unlink()
    assert (latest(owner).rows("car")[0]["dents"], latest(owner).has_rows("car")) == ("two", True)
    (shop / "schema.yaml").write_text("domains: {van: {hidden: false}, car: {slots: {dents: {hidden: false}}}}")
    assert columns(latest(public)) == {"car": "model price colour dents", "van": "model load"}


def test_a_file_that_is_overwritten_with_people_is_withheld(tmp_path):
    (file := tmp_path / "list.csv").write_text("Name,Price\nCap,9\n")
    public = Database.open(tmp_path, audience="public")
    file.write_text("Name,Email\nAnn Ogle,ann@example.org\n")
    assert latest(public).rows("item") == []


@pytest.mark.parametrize("audience", ["owner", "public"])
def test_a_missing_schema_stays_in_force_while_the_rows_change(shop, audience):
    (shop / "schema.yaml").write_text(HIDING)
    database = Database.open(shop, audience=audience)
    (shop / "schema.yaml").rename(shop / "schema.old")
    (shop.parent / "schema.yaml").write_text("domains: {car: {slots: {colour: {hidden: false}}}}")
    (shop / "cars.csv").write_text(CARS + "Soul,800,green,500,x\n")
    assert (len(rows := latest(database).rows("car")), "green" in str(rows)) == (3, False)


@pytest.mark.parametrize("name", ["schema.yml", "Schema.YAML", "schema.yaml.txt"])
def test_a_schema_counts_under_its_other_names_but_not_twice(shop, name):
    (shop / name).write_text(HIDING)
    assert "colour" not in columns(Database.open(shop))["car"]
    (shop / "schema.yaml").write_text(HIDING)
    with pytest.raises(UniConvError, match="both schemas"):
        Database.open(shop)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("    slots:\n", "    slots:\n      colour: {hidden: true}\n"),
        ("    slots:\n", "    slots:\n      Colour: {hidden: true}\n"),
        ("    slots:\n", "    slots:\n      colour: {hidden: true}\n      colour: {hidden: false}\n"),
        ("    slots:\n", "    slots: {colour: {hidden: true}}\n    slots:\n"),
        ("domains:\n", HIDING + "domains:\n"),
    ],
)
def test_hiding_holds_wherever_it_is_pasted(shop, uniconv, old, new):
    uniconv("init", shop)
    (shop / "schema.yaml").write_text((shop / "schema.yaml").read_text().replace(old, new, 1))
    assert columns(Database.open(shop))["car"] == "model price cost_price"


def test_a_column_that_is_hidden_as_a_table_is_an_error(shop):
    (shop / "schema.yaml").write_text("domains:\n  colour: {hidden: true}\n")
    with pytest.raises(UniConvError, match="put it in car's `slots`"):
        Database.open(shop)


@pytest.mark.parametrize("name", ["stock - Copy", "Copy of stock", "stock (1)", "stock copy 2", "stock_old"])
@pytest.mark.parametrize("audience", ["owner", "public"])
def test_a_copy_never_takes_over(tmp_path, name, audience):
    workbook(file := tmp_path / "stock.xlsx", Sheet1=CARS)
    running = Database.open(tmp_path, audience=audience)
    shutil.copy(file, tmp_path / f"{name}.xlsx")
    workbook(file, Sheet1=CARS.replace("4500", "4700"))
    for database in (latest(running), Database.open(tmp_path, audience=audience)):
        assert [database.rows(domain)[0]["price"] for domain in database.domains] == ["4700"]
    file.unlink()
    assert latest(running).rows(running.domains[0])[0]["price"] == "4700"


def test_a_dated_copy_is_the_owners_second_table_and_not_for_visitors(tmp_path):
    (tmp_path / "cars 2026.csv").write_text(CARS.replace("4500", "4000"))
    (tmp_path / "cars.csv").write_text(CARS)
    owner = Database.open(tmp_path)
    assert (len(owner.domains), owner.rows("car")[0]["price"]) == (2, "4500")
    assert owner.for_audience("public").domains == ["car"]


@pytest.mark.parametrize("audience", ["owner", "public"])
def test_what_is_hidden_in_a_workbook_goes_at_once(tmp_path, audience):
    vans = "Model,Load,Doors\nBox,900,2\nFlat,800,2\n"
    workbook(file := tmp_path / "yard.xlsx", cars=CARS, vans=vans)
    database = Database.open(file, audience=audience)
    workbook(file, ["C", "D", 3], cars=CARS, vans=vans)
    assert latest(database).rows("car") == [{"model": "Rio", "price": "4500"}]
    assert "colour" not in latest(database).schema.model_dump_json()
    workbook(file, ["vans"], cars=CARS, vans=vans)
    assert (latest(database).has_rows("van"), len(latest(database).rows("car"))) == (False, 2)


def test_a_file_that_is_gone_or_broken_does_not_hold_back_what_is_hidden(tmp_path):
    workbook(file := tmp_path / "cars.xlsx", Sheet1=CARS)
    (vans := tmp_path / "vans.csv").write_text("Model,Load\nBox,900\n")
    public = Database.open(tmp_path, audience="public")
    vans.unlink()
    assert latest(public) is public
    workbook(file, [3], Sheet1=CARS)
    assert (len(latest(public).rows("car")), latest(public).has_rows("van")) == (1, True)
    vans.write_text('Model,Load\n"Box,900\n')
    (tmp_path / "schema.yaml").write_text(f"{HIDING}  van: {{slots: {{load: {{hidden: true}}}}}}")
    assert (columns(latest(public)), bool(public.source.problem)) == ({"car": "model price", "van": "model"}, True)


@pytest.mark.parametrize(
    ("name", "text"), [("vans.csv", 'Model,Load\n"Box,900\n'), ("vans.csv", "Model,Load\nBox"), ("schema.yaml", "[")]
)
def test_what_a_workbook_hides_goes_while_another_file_is_broken(tmp_path, name, text):
    workbook(file := tmp_path / "cars.xlsx", Sheet1=CARS)
    (tmp_path / "vans.csv").write_text("Model,Load\nBox,900\n")
    public = Database.open(tmp_path, audience="public")
    (tmp_path / name).write_text(text)
    workbook(file, ["C", 3], Sheet1=CARS)
    assert latest(public).rows("car") == [{"model": "Rio", "price": "4500"}]
    assert (columns(latest(public)), bool(public.source.problem)) == ({"car": "model price", "van": "model load"}, True)
    assert latest(public).rows("van") == [{"model": "Box", "load": "900"}]


def test_a_column_goes_even_if_its_own_workbook_is_refused(tmp_path):
    workbook(file := tmp_path / "cars.xlsx", Sheet1=CARS)
    (tmp_path / "schema.yaml").write_text("domains: {car: {slots: {password: {hidden: true}}}}")
    public = Database.open(tmp_path, audience="public")
    workbook(file, ["C"], Sheet1=CARS.replace("Password", "Word"))
    assert (columns(latest(public)), bool(public.source.problem)) == ({"car": "model price"}, True)


@pytest.mark.parametrize("name", ["stock for the printer", "flyer"])
def test_a_workbook_that_is_saved_as_text_does_not_show_what_it_hides(tmp_path, name):
    workbook(tmp_path / "stock.xlsx", ["C", 3], Sheet1=CARS)
    (tmp_path / f"{name}.csv").write_text(CARS)
    (tmp_path / "stock of vans.csv").write_text("Model,Price,Colour\nBox,900,white\n")
    public = Database.open(tmp_path, audience="public")
    assert sorted(row["model"] for domain in public.domains for row in public.rows(domain)) == ["Box", "Rio"]


def test_visitors_are_not_served_again_without_the_schema_that_hid_something(shop):
    (file := shop / "schema.yaml").write_text(HIDING)
    Database.open(shop, audience="public")
    file.rename(shop / "schema.old")
    assert Database.open(shop).has_cells("car", "colour")
    with pytest.raises(UniConvError, match=r"schema\.yaml, which hid some of it") as refusal:
        Database.open(shop, audience="public")
    Path(str(refusal.value).rpartition("delete ")[2].removesuffix(".")).unlink()
    assert Database.open(shop, audience="public").has_cells("car", "colour")
    for text in (HIDING, HIDING.replace("true", "false")):
        file.write_text(text)
        Database.open(shop, audience="public")
    file.unlink()
    assert Database.open(shop, audience="public").has_cells("car", "colour")


def test_visitors_get_no_messages_and_no_codes_that_can_be_spent(tmp_path):
    (tmp_path / "contact_messages.csv").write_text("From,Body\nAnn Ogle,My parcel is late\n")
    (tmp_path / "gift_cards.csv").write_text("Design,Code\nHolly,GC-1234\n")
    (tmp_path / "offers.csv").write_text("Name,Product code,Voucher code\nSpring,P12,STAFF50\n")
    assert columns(Database.open(tmp_path, audience="public")) == {"gift_card": "design", "offer": "name product_code"}


def test_a_column_that_is_unhidden_or_a_sheet_that_is_added_stays_from_visitors(tmp_path):
    workbook(file := tmp_path / "cars.xlsx", ["C"], Sheet1=CARS)
    public = Database.open(file, audience="public")
    workbook(file, Sheet1=CARS.replace("4500", "4700"), Plans="Model,Idea\nRio,scrap\nCeed,keep\n")
    assert (columns(latest(public)), latest(public).rows("car")[0]["price"]) == ({"car": "model price"}, "4700")


@pytest.fixture
def run(place):
    def run(script):
        if "://" in place:
            execute(place, script)
            return
        with closing(sqlite3.connect(place)) as connection:
            connection.executescript(script)

    return run


def test_a_view_of_what_is_withheld_is_withheld_under_any_name(place, run, tmp_path):
    run(f"""{SHOP}
        CREATE VIEW arrivals AS SELECT name FROM users;
        CREATE VIEW bargains AS SELECT name, price - unit_cost AS gap FROM products;
        CREATE VIEW aces AS SELECT name FROM bargains WHERE gap > 2;
        CREATE VIEW tallies AS SELECT 'all' AS name, count(*) AS size FROM users;
        CREATE VIEW caps AS SELECT name, price FROM products;
        CREATE VIEW doubles AS SELECT room FROM hotels WHERE beds = 2;
    """)
    assert len(Database.open(place).domains) == 9
    assert Database.open(place, audience="public").domains == ["cap", "double", "hotel", "product"]
    (file := tmp_path / "own.yaml").write_text("domains: {bargain: {hidden: false}}")
    assert "bargain" in Database.open(place, schema_file=file, audience="public").domains
    file.write_text("domains: {bargain: {}, cap: {}, double: {}, hotel: {hidden: true}}")
    assert Database.open(place, schema_file=file, audience="public").domains == ["cap"]


def test_a_programs_database_gives_visitors_its_goods_alone(place, run, tmp_path):
    run(SHOP)
    public = Database.open(place, audience="public")
    assert columns(public) == {"hotel": "room beds", "product": "name price"}
    run("CREATE TABLE plans AS SELECT 'Close' AS name; ALTER TABLE products ADD dents int DEFAULT 2")
    run("UPDATE products SET price = 10")
    assert (columns(latest(public)), latest(public).rows("product")[0]["price"]) == (columns(public), "10")
    (file := tmp_path / "own.yaml").write_text("domains: {user: {hidden: false}}")
    published = columns(Database.open(place, schema_file=file, audience="public"))
    assert (published["user"], "product" in published) == ("name", True)


def test_visitors_with_nothing_to_see_are_an_error_that_gives_the_line(shop):
    with pytest.raises(UniConvError, match=r"Nothing is left.*order: \{hidden: false\}"):
        Database.open(shop / "orders.csv", audience="public")


def test_rows_that_a_program_adds_reach_visitors_without_what_is_withheld(shop):
    owner = Database.open(shop)
    owner.add("car", {"Model": "Soul", "Cost price": 500, "Password": "x"})
    public = owner.for_audience("public")
    owner.add("car", {"Model": "Niro", "Cost price": 600})
    assert public.rows("car")[2:] == [{"model": "Soul"}, {"model": "Niro"}]
    assert owner.rows("car")[2] == {"model": "Soul", "cost_price": "500"}


def test_tables_that_were_saved_with_a_model_are_narrowed_too(agent, shop, tmp_path):
    (shop / "schema.yaml").write_text("domains: {order: {hidden: false}}")
    Agent.from_model(agent.network, None, shop).save_pretrained(tmp_path / "bot")
    public = Agent.from_pretrained(tmp_path / "bot", audience="public", runtime="onnx")
    assert columns(public.database) == {"car": "model price colour", "order": "order buyer email"}
    assert agent.for_visitors().database is agent.database
