"""What is recognised as a secret, as a business's own, and as private people. The tables are invented."""

import pytest

from uniconv_hf import Database

BIKES = [{"Name": "Wren", "Price": "£310"}, {"Name": "Kite", "Price": "£450"}]
PEOPLE = ["Ann Ogle", "Tom Birt"]
EMAILS = ["a.ogle@gmail.com", "tbirt@example.org"]
PHONES = ["01632 960001", "01632 960002"]
DAYS = ["2027-01-04", "2027-01-05"]


def table(**columns):
    return [dict(zip(columns, cells, strict=True)) for cells in zip(*columns.values(), strict=True)]


def withheld(audience, **tables):
    return {own.name for own in Database({"bikes": BIKES} | tables).for_audience(audience).withheld}


def with_column(audience, header, cells):
    return withheld(audience, bikes=[row | {header: cell} for row, cell in zip(BIKES, cells, strict=True)])


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("Password", ["hunter", "letmein"]),
        ("encryptedPassword", ["x", "z"]),
        ("api_key", ["abc", "def"]),
        ("Key safe code", ["1234", "9911"]),
        ("PIN", ["1234", "9911"]),
        ("token", ["a81b2c9d0e1f4a", "b71c2c9d0e1f4b"]),
        ("Card", ["**** **** **** 4242", "**** **** **** 1881"]),
        ("h", ["$2b$12$abcdefghijklmnopqrstuv", "$argon2id$v=19$m=65536,t=3"]),
        ("x1", ["0123456789abcdef" * 4, "fedcba9876543210" * 4]),
        ("Ref", ["4242 4242 4242 4242", "5555555555554444"]),
        ("Notes", ["Fine", "Paid with 4242 4242 4242 4242 on the day"]),
        ("Pay to", ["GB33 BUKB 2020 1555 5555 55", "DE75512108001245126199"]),
    ],
)
def test_a_secret_is_withheld_from_everyone(header, cells):
    assert len(with_column("owner", header, cells)) == 1


@pytest.mark.parametrize(
    "header",
    [
        *("Cost", "Cost price (GBP)", "unit_cost", "Cost per item", "COGS", "Margin %", "Mark-up", "Gross profit"),
        *("Supplier", "Vendor", "Trade price", "Bought for", "Purchase price", "Wholesale", "Internal notes"),
        *("Staff comments", "Salary", "Buyer email", "Sold to", "Customer", "Owner's phone"),
    ],
)
def test_a_figure_or_a_buyer_is_withheld_from_visitors_alone(header):
    cells = ["Ogle", "Birt"] if header == "Customer" else ["120", "180"]
    assert (with_column("owner", header, cells), len(with_column("public", header, cells))) == (set(), 1)


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("Salt (g)", ["1.2", "0.4"]),
        ("Tokens", ["2", "3"]),
        ("Pins", ["1024", "2048"]),
        ("PIN code", ["560001", "110011"]),
        ("Password protected", ["yes", "no"]),
        ("Card number", ["17", "104"]),
        ("Barcode", ["4006381333931", "5012345678900"]),
        ("id", ["0123456789abcdef" * 2, "fedcba9876543210" * 2]),
        ("Delivery cost", ["5", "9"]),
        ("Sale price", ["290", "400"]),
        ("Member price", ["290", "400"]),
        ("Customer rating", ["4.5", "4.1"]),
        ("Guests", ["2", "4"]),
        ("Internal storage", ["64 GB", "128 GB"]),
        ("Notes", ["One owner", "New tyres"]),
    ],
)
def test_an_ordinary_column_is_public(header, cells):
    assert with_column("public", header, cells) == set()


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("orders_export_1", table(Name=["#1", "#2"], Total=[5, 6])),
        ("order_items", table(sku=["a", "b"], quantity=[1, 2])),
        ("wp_users", table(login=["a", "b"])),
        ("Customers Jan 2027", table(Name=["Ogle", "Birt"])),
        ("expenses", table(What=["Rent", "Oil"], Amount=[900, 60])),
        ("export", table(a=["Ogle", "Birt"], b=EMAILS)),
        ("regulars", table(Name=PEOPLE, Tel=PHONES)),
        ("contacts", table(Forename=["Ixa", "Uzo"], Surname=["Ogle", "Birt"], Address=["1 Elm Row", "2 Elm Row"])),
        ("diary", table(Date=DAYS, Stylist=["Jo", "Li"], Client=["Ogle", "Birt"])),
        ("friday", table(Name=PEOPLE, Time=["19:00", "20:00"], Guests=[2, 4])),
        ("rentals", table(Name=PEOPLE, Phone=PHONES, Bike=["Wren", "Kite"])),
        ("trade customers", table(Name=["Ogle", "Birt"])),
        ("leads", table(Name=PEOPLE, Job_title=["Buyer", "Chef"], Phone=PHONES)),
        ("monday", table(Stylist=["Jo", "Li"], Name=PEOPLE, Phone=PHONES)),
        ("loans", table(book=["Emma", "Kim"], member_id=[4, 9], due=DAYS)),
        ("logins_2", table(name=["ann", "tom"], role=["admin", "user"], email=EMAILS, password=["x", "z"])),
    ],
)
def test_a_table_of_private_people_or_of_the_books_is_withheld_from_visitors_alone(name, rows):
    database = Database({"bikes": BIKES, name: rows})
    assert (len(database.domains), database.for_audience("public").domains) == (2, ["bike"])


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("staff", table(Name=PEOPLE, Role=["Stylist", "Barber"], Works_on=["Mon; Tue", "Sat"], Phone=PHONES)),
        ("team members", table(Name=PEOPLE, Email=["ann@salon.example", "tom@salon.example"])),
        ("venues", table(Name=["Mary Hall", "The Barn"], Phone=PHONES, Email=["hall@gmail.com", "barn@gmail.com"])),
        ("places", table(Name=["Red Lion", "Corn Hall"], Phone=PHONES, Email=["info@l.example", "corn@corn.example"])),
        ("directory", table(Name=["Sam's Diner", "Corn Hall"], Contact_name=PEOPLE, Phone=PHONES)),
        ("courses", table(Course=["Pottery", "Welding"], Tutor=PEOPLE, Cost=["£40", "£90"])),
        ("vacancies", table(Title=["Cook", "Driver"], Salary=[24000, 26000])),
        ("guest rooms", table(Room=["Oak", "Elm"], Guests=[2, 4])),
        ("booking policy", table(Question=["Can I cancel?", "Is there parking?"], Answer=["Yes, do.", "Some."])),
        ("appointments", table(Slot=["S01", "S02"], Date=DAYS, Stylist=PEOPLE, Status=["Free", "Booked"])),
        ("products", table(Handle=["a", "b"], Title=["Cap", "Hat"], Vendor=["Fell", "Tor"], Price=[9, 12])),
    ],
)
def test_a_staff_list_a_directory_and_a_price_list_are_public(name, rows):
    assert withheld("public", **{name: rows}) == set()


def test_a_staff_list_loses_only_pay_and_home_details():
    rows = table(Name=PEOPLE, Shifts=["Mon", "Sat"], Hourly_rate=[12, 14], Mobile=PHONES, DOB=DAYS, Mail=EMAILS)
    database = Database({"staff": rows}).for_audience("public")
    assert database.rows(database.domains[0])[0] == {"name": "Ann Ogle", "shifts": "Mon"}


def test_a_diary_loses_only_its_clients_and_settings_their_secrets():
    diary = table(Slot=["S01", "S02", "S03"], Time=["09:00", "10:00", "11:00"], Name=["Ann Ogle", "", ""])
    diary[0] |= {"Tel": PHONES[0], "Notes": "Nervous"}
    settings = table(name=["smtp_password", "colour"], value=["hunter", "red"])
    assert withheld("public", slots=diary, settings=settings) == {
        "slot.name",
        "slot.tel",
        "slot.notes",
        "setting.value",
    }
