from datetime import date

import pytest
from businesses import Business

from uniconv_hf import UniConvError
from uniconv_hf.diary.hours import as_clock, days_in, spans_in
from uniconv_hf.diary.lengths import minutes_of

MONDAY, SATURDAY, SUNDAY = date(2027, 1, 4), date(2027, 1, 9), date(2027, 1, 10)


def written(spans):
    return " ".join(f"{as_clock(first)}-{as_clock(last)}" for first, last in spans)


@pytest.mark.parametrize(
    ("text", "hours"),
    [
        ("9-5", "09:00-17:00"),
        ("9am – 5.30pm", "09:00-17:30"),
        ("9:00 to 5:30", "09:00-17:30"),
        ("12-3, 6-10", "12:00-15:00 18:00-22:00"),
        ("6-10pm", "18:00-22:00"),
        ("2-6", "14:00-18:00"),
        ("11:00-01:00", "11:00-01:00"),
        ("10:00-23:00", "10:00-23:00"),
        ("noon till midnight", "12:00-00:00"),
        ("0900-1730", "09:00-17:30"),
        ("2027-01-05", ""),
    ],
)
def test_hours_are_read_as_owners_write_them(text, hours):
    assert written(spans_in(text)) == hours


@pytest.mark.parametrize(
    ("text", "days"),
    [("Tue; Thu", {1, 3}), ("Fri to Mon", {4, 5, 6, 0}), ("weekends", {5, 6}), ("Every day except Sun", {*range(6)})],
)
def test_days_are_read(text, days):
    assert days_in(text) == days


@pytest.mark.parametrize(("text", "minutes"), [("1h 30m", 90), ("1.5 hours", 90), ("45-60 min", 60), ("POA", None)])
def test_lengths_are_read(text, minutes):
    assert minutes_of(text) == minutes


@pytest.mark.parametrize(
    "sheet",
    [
        "Day,Open,Close\nMonday,9:00,5:30\nSaturday,10:00,2:00\n",
        "Day,Opens,Closes\nMon,9am,5:30pm\nSat,10am,2pm\nSun,Closed,Closed\n",
        "Days,Hours\nWeekdays,09:00-17:30\nSaturday,10-2\nSunday,By appointment\n",
        "Branch,Mon,Tue,Sat,Sun\nHigh Street,9-5:30,9-5:30,10-2,Closed\n",
        "Branch,Opening hours\nHigh Street,Mon-Fri 9am-5.30pm; Sat 10am-2pm; Sun closed\n",
    ],
)
def test_opening_hours_in_the_usual_layouts(tmp_path, sheet):
    hours = Business(tmp_path, "rooms", hours_csv=sheet).plan.hours
    assert [written(hours.on(day)) for day in (MONDAY, SATURDAY, SUNDAY)] == ["09:00-17:30", "10:00-14:00", ""]


def test_a_rota_and_leave_are_each_persons_own(tmp_path):
    rota, leave = "Stylist,Day,Start,End\nOwen,Sat,10:00,13:00\n", "Stylist,From,To\nBea,2027-01-08,2027-01-09\n"
    plan = Business(tmp_path, "salon", rota_csv=rota, holidays_csv=leave).plan
    people = [plan.rotas[name] for name in ("owen", "bea")]
    assert [written(hours.on(SATURDAY)) for hours in (*people, plan.hours)] == ["10:00-13:00", "", "08:30-16:00"]


@pytest.mark.parametrize(
    ("name", "inferred"),
    [
        ("salon", {"lasts": "duration_min", "needs": "stylists", "hours": "opening_hour", "closed": ["closed_date"]}),
        ("rooms", {"lasts": "hours", "hours": "hour", "closed": [], "capacity": "1"}),
        ("classes", {"places": "places_left", "closed": []}),
        ("cars", {"capacity": "1", "closed": []}),
    ],
)
def test_availability_is_inferred(tmp_path, name, inferred):
    assert Business(tmp_path, name).plan.availability.model_dump(exclude_none=True) == inferred


def test_a_stated_column_must_exist(tmp_path):
    with pytest.raises(UniConvError, match="fits: covers; use one of room, seats"):
        Business(tmp_path, "rooms", schema_yaml="domains: {room: {booking: [date], availability: {fits: covers}}}")


def test_what_init_writes_can_be_switched_on(tmp_path, uniconv):
    salon = Business(tmp_path, "salon")
    inferred, schema = salon.plan.availability, salon.folder / "schema.yaml"
    schema.unlink()
    uniconv("init", salon.folder)
    text = schema.read_text(encoding="utf-8")
    assert text.count("# availability:") == 1
    schema.write_text(
        text.replace("# booking: [booking_date, booking_time]\n    # av", "booking: [date, time]\n    av")
    )
    salon.write({})
    assert salon.database.schema.domains["service"].availability == inferred
