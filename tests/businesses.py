"""Five small businesses as their sheets, and customers who give moves in the place of messages."""

import shutil
from datetime import datetime

from desk import Desk
from pages import ROOT

from uniconv_hf import Database, Ledger
from uniconv_hf.diary.inference import plans_of
from uniconv_hf.schema import multiwoz_schema

NOW = datetime(2027, 1, 4, 12, 10)
"""A Monday."""

SHEETS = {
    "rooms": {
        "schema.yaml": "domains: {room: {booking: [date, time, hours]}}",
        "rooms.csv": "Room,Seats\nOak,4\nElm,10\n",
        "hours.csv": "Days,Hours\nMon-Fri,8am-6pm\nSaturday,9-1\n",
    },
    "bistro": {
        "schema.yaml": "domains: {table: {booking: [people, date, time], availability: {lasts: 90 min}}}",
        "tables.csv": "Table,Seats\nLong table,8\nWindow table,2\nCorner table,4\n",
        "opening times.csv": "Day,Lunch,Dinner\nTue-Thu,12-3,6-10pm\nFri-Sat,12-3,6pm-1am\nSun-Mon,Closed,Closed\n",
    },
    "guesthouse": {
        "schema.yaml": "domains: {room: {booking: [date, nights]}}",
        "rooms.csv": "Room,Sleeps,Price\nAttic,2,£80\nGarden,3,£95\n",
        "closures.csv": "Date,Reason\n2027-01-14,Plumbing\n",
    },
    "classes": {
        "schema.yaml": "domains: {class: {booking: [people]}}",
        "classes.csv": "Class,Date,Time,Places left,Status\nPottery,2026-11-03,18:00,6,Open\n"
        "Pottery,2027-01-04,10:00,6,Open\nPottery,2027-01-06,18:00,5,Open\nPottery,2027-01-13,18:00,3,Open\n"
        "Weaving,2027-01-06,18:00,4,Open\nPrinting,2027-01-07,11:00,4,Cancelled\n",
    },
    "cars": {
        "schema.yaml": "domains: {car: {booking: [date, time]}}",
        "cars.csv": "Model,Colour,Price,Length\nFiesta,Red,£6450,4 m\nFiesta,Blue,£9950,4 m\nGolf,Red,£8000,5 m\n",
    },
    "gym": {
        "schema.yaml": "domains: {class: {booking: []}}",
        "classes.csv": "Class,Day,Starts,Ends,Spaces\nSpin,Monday,07:00,07:45,2\nYoga,Wednesday,19:00,20:30,1\n",
    },
}


class Business:
    def __init__(self, folder, name, **changed):
        """`changed` has further files, with `_` for the dot in their names."""
        self.folder = folder / name
        if name == "salon":
            shutil.copytree(ROOT / "examples" / "salon", self.folder)
        self.folder.mkdir(exist_ok=True)
        self.ledger = Ledger(folder / "ledger")
        self.write(SHEETS.get(name, {}) | {".".join(file.rsplit("_", 1)): text for file, text in changed.items()})

    def write(self, files):
        for file, text in files.items():
            (self.folder / file).write_text(f"format_version: 3\n{text}" if "yaml" in file else text, encoding="utf-8")
        self.database = Database.open(self.folder)
        self.plans = plans_of(self.database, multiwoz_schema())
        [self.plan] = self.plans.values()

    def customer(self, now=NOW):
        desk = Desk(self.database, untrained=True)
        desk.book, desk.cancel, desk.look = self.ledger.book, self.ledger.cancel, self.ledger.taken
        desk.plans, desk.domain, desk.now, desk.today = self.plans, self.plan.domain, now, now.date()
        return desk

    @property
    def live(self):
        return [
            (e.resource, f"{e.start:%d %H:%M}", f"{e.end:%d %H:%M}") for e in self.ledger.entries() if not e.cancelled
        ]
