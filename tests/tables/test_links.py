"""Links between tables, and databases that open whole."""

import sqlite3
from contextlib import closing

import pytest
from postgres_server import execute

from uniconv_hf import Database, UniConvError
from uniconv_hf.query.tree import Field, Query
from uniconv_hf.tables.schema_file import schema_text

GROWERS = "ID,Name,Town\n1,Ada,Ripon\n2,Ben,Selby\n3,Cleo,Ripon\n"
ORCHARD = """
CREATE TABLE Growers (ID INTEGER PRIMARY KEY, FullName TEXT);
CREATE TABLE plots (field INTEGER, strip INTEGER, soil TEXT, PRIMARY KEY (field, strip));
CREATE TABLE trees (name TEXT, keeper INTEGER REFERENCES Growers, f INTEGER, s INTEGER,
    FOREIGN KEY (f, s) REFERENCES plots);
CREATE TABLE losses (name TEXT, keeper INTEGER REFERENCES Growers);
INSERT INTO Growers VALUES (1, 'Ada'), (2, 'Ben');
INSERT INTO plots VALUES (4, 2, 'clay'), (4, 3, 'loam'), (5, 2, 'sand');
INSERT INTO trees VALUES ('Russet', 1, 4, 2), ('Pippin', 1, 5, 2);
"""


def links(database):
    return [f"{own.source.table}.{own.source.column} {own.target.table}.{own.target.column}" for own in database.links]


def stored(file, script):
    with closing(sqlite3.connect(file)) as connection:
        connection.executescript(script)
    return Database.open(file)


def keepers(database):
    return database.run(Query("tree", select=(Field("grower", "name"),))).rows


@pytest.mark.parametrize(
    ("trees", "link"),
    [
        ("Name,Grower ID\nRusset,2\nPippin,3\n", "tree.grower_id grower.id"),
        ("Name,Grower\nRusset,2.0\nPippin,3\n", "tree.grower grower.id"),
        ("Name,Kept by\nRusset,BEN\nPippin,Cleo\n", "tree.kept_by grower.name"),
        ("Name,Growers\nRusset,Ben; Cleo\nPippin,\n", "tree.growers grower.name"),
        ("Name,Height\nRusset,2\nPippin,3\n", None),
        ("ID,Name\n1,Russet\n2,Pippin\n", None),
        ("Name,Town\nRusset,Ripon\nPippin,Selby\n", None),
        ("Name,Grower ID\nRusset,2\nPippin,8\n", None),
    ],
)
def test_a_link_is_inferred_only_on_good_evidence(opened, trees, link):
    database = opened({"growers.csv": GROWERS, "trees.csv": trees})
    assert links(database) == [link] * bool(link)
    if link:
        assert keepers(database) == [("Ben",), ("Cleo",)]
        assert database.run(Query("grower", select=(Field("tree", "name"),)), 1).rows == [("Russet",)]


@pytest.mark.parametrize(
    ("slots", "expected", "warning"),
    [
        ("{boss: {refers_to: Growers.ID}}", ["tree.boss grower.id"], ""),
        ("{grower_id: {refers_to: none}}", [], ""),
        ("{grower_id: {refers_to: farmer.id}}", [], "refers to 'farmer.id'"),
    ],
)
def test_a_schema_states_or_forbids_a_link(opened, caplog, slots, expected, warning):
    files = {"growers.csv": GROWERS, "trees.csv": "Name,Grower ID,Boss\nRusset,2,3\nPippin,3,3\n"}
    database = opened(files | {"schema.yaml": f"format_version: 3\ndomains: {{tree: {{slots: {slots}}}}}"})
    assert (links(database), warning in caplog.text) == (expected, True)


def test_no_link_leads_to_what_is_hidden(opened):
    schema = "domains: {grower: {slots: {id: {hidden: true}}}, tree: {slots: {grower: {refers_to: grower.id}}}}"
    database = opened({"growers.csv": GROWERS, "trees.csv": "Name,Grower\nRusset,2\n", "schema.yaml": schema})
    with pytest.raises(UniConvError, match="No link joins"):
        keepers(database)


def test_foreign_keys_link_and_the_sources_names_are_known(tmp_path):
    database = stored(tmp_path / "orchard.db", ORCHARD)
    assert (links(database), database.domains) == (["tree.keeper grower.id"], ["grower", "plot", "tree"])
    assert database.origin("GROWERS", "fullName") == Field("grower", "fullname")
    assert (database.domain_of("Trees"), database.domain_of("losses"), database.origin("trees", "x")) == (
        "tree",
        None,
        None,
    )
    assert database.schema.label("grower", "fullname") == "full name"
    assert [row["keeper"] for row in database.rows("tree")] == ["1", "1"]


def test_postgresql_foreign_keys_link(url):
    execute(url, ORCHARD)
    assert links(Database.open(url)) == ["tree.keeper grower.id"]


def test_links_outlast_saving_reloading_and_a_written_schema(tmp_path):
    database = stored(tmp_path / "orchard.db", ORCHARD)
    database.save(tmp_path / "saved")
    stored(tmp_path / "orchard.db", "INSERT INTO trees VALUES ('Codlin', 2, 4, 3)")
    latest = database.source.latest()
    (tmp_path / "saved" / "written.yaml").write_text(schema_text(database))
    written = Database.open(tmp_path / "saved", schema_file=tmp_path / "saved" / "written.yaml")
    for other in (Database.open(tmp_path / "saved"), latest, database.with_rows_of(latest), written):
        assert other.links == database.links
    assert latest.run(Query("tree", select=(Field("grower", "fullname"),), offset=2)).rows == [("Ben",)]


def test_a_table_that_only_shares_a_trained_name_keeps_no_other_out(tmp_path):
    others = "CREATE TABLE guests (name); INSERT INTO guests VALUES ('Ada');"
    odd = "CREATE TABLE hotels (code, roof, built); INSERT INTO hotels VALUES ('H1', 'slate', 1900);"
    fitting = "CREATE TABLE hotels (name, area); INSERT INTO hotels VALUES ('Weir House', 'west');"
    assert stored(tmp_path / "odd.db", others + odd).domains == ["guest", "hotel"]
    assert stored(tmp_path / "fitting.db", others + fitting).domains == ["hotel"]


def test_tables_of_one_noun_and_an_empty_file_open_together(opened):
    files = {"pear list.csv": "Name\nBosc\n", "pear.csv": "Name\nComice\n", "quinces.csv": ""}
    database = opened(files)
    assert [database.rows(domain) for domain in database.domains] == [[{"name": "Bosc"}], [{"name": "Comice"}]]
    again = opened({"schema.yaml": schema_text(database)})
    assert list(map(again.rows, database.domains)) == list(map(database.rows, database.domains))


def test_an_odd_date_and_a_missing_name_are_kept_as_they_are(opened, caplog, tmp_path):
    rows = "Russet,2020-03-01\n,2021-03-01\nCodlin,0000-00-00\nPippin,2019-03-01\n"
    database = opened({"trees.csv": f"Name,Planted\n{rows}"})
    assert "line 4, has '0000-00-00'" in caplog.text
    unnamed = database.find("tree", [], "unnamed tree 2")
    assert database.holds("tree", [], unnamed)
    for own in (database, database.with_rows_of(database)):
        assert own.run(Query("tree", offset=1, limit=2)).rows == [(None, "2021-03-01"), ("Codlin", "0000-00-00")]
    with pytest.raises(UniConvError, match="has no name"):
        database.add("tree", {"planted": "2020-01-01"})


def test_a_repeated_header_is_numbered_unless_it_is_hidden(opened):
    assert opened({"games.csv": "Name,Score,Score\nFinal,3,2\n"}).rows("game") == [
        {"name": "Final", "score": "3", "score_2": "2"}
    ]
    with pytest.raises(UniConvError, match="has two"):
        opened({"schema.yaml": "domains: {game: {slots: {score: {hidden: true}}}}"})
