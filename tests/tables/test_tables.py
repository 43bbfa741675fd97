import pytest

from uniconv_hf.errors import UniConvError
from uniconv_hf.tables import Database, sheets

CSV = "name,stars,phone\nCafé Lodge,3,01632 960001\nWeir House,4,01632 960002\n"
ROWS = [
    {"name": "Café Lodge", "stars": "3", "phone": "01632 960001"},
    {"name": "Weir House", "stars": "4", "phone": "01632 960002"},
]


@pytest.fixture
def read(tmp_path):
    def read(content, name="hotel.csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return Database.open(tmp_path).rows("hotel")

    return read


FORMS = {
    "plain": CSV,
    "byte order mark": "\ufeff" + CSV,
    "windows lines": CSV.replace("\n", "\r\n"),
    "semicolons": "sep=;\n" + CSV.replace(",", ";"),
    "tabs": CSV.replace(",", "\t"),
    "padding": CSV.replace(",", " , "),
    "title": "Places to stay, 2031\n\n" + CSV,
    "header case": CSV.replace("name,stars", "Name,STARS"),
    "empty rows and columns": CSV.replace("\n", ",\n,,,\n"),
    "repeated header": CSV.replace("Weir", "name,stars,phone\nWeir"),
    "decimal point": CSV.replace(",3,", ",3.00,"),
    "control characters": CSV.replace("Weir House", "\x1b[32mWeir House\x1b[0m\0"),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_csv_is_read_however_it_was_saved(read, form):
    assert read(FORMS[form]) == ROWS


@pytest.mark.parametrize("name", ["Hotels.CSV", "hotel.tsv", "hotel_db.csv"])
def test_a_file_is_found_by_its_domain(read, tmp_path, name):
    (tmp_path / "._hotel.csv").write_bytes(b"\xff")
    (tmp_path / "notes.csv").write_bytes(b"\xff")
    assert read(CSV, name) == ROWS


@pytest.mark.parametrize("line", ["Total,7,", "Source: the tourist office,,", "```"])
def test_a_note_or_total_is_left_out_with_a_warning(read, caplog, line):
    assert read(CSV + line) == ROWS
    assert "line 4" in caplog.text


@pytest.mark.parametrize("mark", ["", "?", "-", "N/A", "NaN", "NULL", "#DIV/0!"])
def test_a_mark_for_unknown_is_not_a_value(read, mark):
    assert read(f"name,area,stars,phone\nNan,west,{mark},{mark}\n") == [{"name": "Nan", "area": "west"}]


def test_quoted_cells_and_extra_columns_are_kept(read):
    assert read('name,Our Notes\n"Fox, Hound","a ""snug""\nbar"\n') == [
        {"name": "Fox, Hound", "ournotes": 'a "snug" bar'}
    ]


def test_json_scalars_become_text_and_the_rest_is_unknown(read):
    text = '[{"name": "A", "stars": 3, "parking": false, "rate": 9.50, "area": null, "map": [1, 2], "size": NaN}, {}]'
    assert read(text, "hotel.json") == [{"name": "A", "stars": "3", "parking": "no", "rate": "9.50"}]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("hotel.csv", CSV.encode() + b"\x81\x8d\x90", "not text in UTF-8"),
        ("hotel.csv", "", "is empty"),
        ("hotel.csv", "name,area\nFox, Hound,west\n", "line 2, has more cells"),
        ("hotel.csv", 'name,area\n"Fox,west\nHound,east\n', "cannot be read"),
        ("hotel.json", '[{"name": "A"},]', "line 1 column"),
        ("hotel.json", '{"name": "A"}', "list of objects"),
        ("notes.pdf", CSV, "has no table"),
    ],
)
def test_a_faulty_file_is_refused_with_its_cause(read, name, content, message):
    with pytest.raises(UniConvError, match=message):
        read(content, name)


def test_two_tables_of_one_domain_are_refused(read):
    read(CSV)
    with pytest.raises(UniConvError, match="both tables of hotel"):
        read("[]", "hotel.json")


def test_a_table_over_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(sheets, "MAX_TABLE_BYTES", 10)
    with pytest.raises(UniConvError, match="over the limit"):
        read(CSV)


def test_a_missing_folder_or_unreadable_table_is_refused(tmp_path):
    with pytest.raises(UniConvError, match="No folder of tables"):
        Database.open(tmp_path / "absent")
    (tmp_path / "hotel.csv").mkdir()
    with pytest.raises(UniConvError, match=r"hotel\.csv cannot be read"):
        Database.open(tmp_path)
