"""Writes the tables of Wrenmouth, the invented town that the packaged model answers from.

python scripts/make_town.py src/uniconv_hf/pretrained/tables
"""

import argparse
import csv
import random
from collections.abc import Iterator, Sequence
from itertools import permutations, product
from pathlib import Path

from rapidfuzz import fuzz

from uniconv_hf.dialogue import Row
from uniconv_hf.schema import multiwoz_schema

SCHEMA = multiwoz_schema()
AREAS = SCHEMA.slot("hotel", "area").values
PRICES = SCHEMA.slot("hotel", "pricerange").values
MAX_SIMILARITY = 80
"""Under what the database takes for a typing slip, so that no name can be mistaken for another."""

# Each cuisine's forms of name, and one word for each of its restaurants.
COMMON_FOODS = {
    "italian": (
        "Casa {}, Osteria {}, {}'s Table, Da {}",
        "Lucia Bruno Fiorella Niccolò Ottavia Gennaro Ilaria Tommaso Rosalba Ugo Serafina Pietro Elvira Corrado Zita",
    ),
    "chinese": (
        "{} Pavilion, {} Wok, {} Teahouse, The {} Bowl",
        "Jade Peony Phoenix Bamboo Lychee Magnolia Panda Silk Ginkgo Lantern Orchid Cinnabar Mulberry Pagoda Osmanthus",
    ),
    "indian": (
        "{} Tiffin, {} Masala, {} Palace, The {} Thali",
        "Cumin Monsoon Tamarind Peacock Jaipur Mango Deccan Banyan Malabar Turmeric Mysore Clove Konkan Neem Indigo",
    ),
    "british": (
        "The {} Arms, {} Larder, {}'s Pantry, The Jolly {}",
        "Badger Ferryman Drover Heron Cooper Plover Otter Weaver Poacher Curlew Miller Shepherd Fox Tinker Skipper",
    ),
}
OTHER_FOODS = {
    "french": ("Chez {}, Café {}, Maison {}", "Amélie Gaspard Colette Thibault Hélène"),
    "thai": ("{} Kitchen, Baan {}", "Lemongrass Sukhothai Galangal Isaan Krabi"),
    "japanese": ("{} Sushi, {} Ramen", "Hanami Kitsune Momiji Tsubaki Yuzu"),
    "mexican": ("{} Cantina, Taquería {}", "Oaxaca Agave Colibrí Jalisco Nopal"),
    "spanish": ("{} Tapas, Bodega {}", "Almendra Triana Begoña Cádiz Olivar"),
    "greek": ("{} Taverna, Little {}", "Naxos Ithaca Kalypso Delphi Meltemi"),
    "turkish": ("{} Grill, {} Sofra", "Bosphorus Izmir Lokum Antalya Marmara"),
    "korean": ("{} Barbecue, {} Pocha", "Hanok Busan Arirang Jeju Namsan"),
    "vietnamese": ("{} Noodles, Pho {}", "Mekong Halong Sapa Dalat Cholon"),
    "lebanese": ("{} Mezze, Beit {}", "Cedar Byblos Sumac Zahle Tripoli"),
    "seafood": ("The Salty {}, {} Shack", "Limpet Mackerel Barnacle Oyster Samphire"),
    "vegetarian": ("Wild {}, The Humble {}", "Sorrel Radish Fennel Chickpea Quince"),
}
HOTELS = {
    "guesthouse": "Cottage, Lodge, House, Farm, Rooms, Villa",
    "hotel": "Manor, Court, Inn, Grange, Towers, Suites",
}
OTHER_STARS = {"cheap": "012", "moderate": "24", "expensive": "5"}
ATTRACTIONS = {
    "architecture": "Priory, Tower, Guildhall",
    "boat": "Cruises, Ferry, Rowing Club",
    "cinema": "Picturehouse, Screens",
    "college": "Academy, Institute",
    "concert hall": "Auditorium, Music Rooms",
    "entertainment": "Arcade, Bowling, Maze",
    "multiple sports": "Arena, Playing Fields",
    "museum": "Gallery, Collection, Heritage Rooms",
    "nightclub": "Lounge, Vaults",
    "park": "Gardens, Meadow, Woods",
    "swimming pool": "Lido, Baths",
    "theatre": "Playhouse, Stage",
}
COMMON_ATTRACTIONS = ["architecture", "college", "entertainment", "museum", "park", "swimming pool", "theatre"]
HOURS = {"nightclub": "21:00 to 03:00", "park": "07:00 to 20:00"}
HOURS |= dict.fromkeys(("cinema", "concert hall", "theatre"), "12:00 to 23:00")

STEMS = (
    "Amber Bram Cald Dun Elm Farn Gos Hazel Ivel Kil Lark Mar Nettle Oak Pen Quen Rook Sedge Thorn Ulver Vern Wyn Yar "
    "Birch Crom Dray Fern Glen Holm Lynd"
)
ENDINGS = "wick combe leigh dale stow mere hurst bourne croft field shaw gate"
STREETS = {
    "centre": "Corn Square, Chandler Street, Minster Row, Glovers Walk",
    "north": "Beacon Road, Quarry Lane, Windmill Rise, Fell View",
    "south": "Harbour Road, Netmakers Lane, Shingle Way, Capstan Quay",
    "east": "Orchard Avenue, Tannery Street, Dovecote Lane, Sunrise Parade",
    "west": "Weir Road, Osier Way, Foundry Street, Pilgrim's Close",
}
TOWN = "Wrenmouth"
STATIONS = {TOWN: 0, "Alder Cross": 17, "Kestrel Bay": 38, "Market Fenby": 52, "St Orla's": 74, "Tolvey Airport": 29}
"""Each station's minutes from the town. A train between two others runs through it."""


class Town:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.names = list(STATIONS)
        self.places = self.shuffled(["".join(parts) for parts in product(STEMS.split(), ENDINGS.split())])
        self.phones = self.shuffled([f"01632 960{number:03d}" for number in range(1000)])
        self.train_ids = self.shuffled([f"TR{number}" for number in range(1000, 10000)])
        self.addresses = {
            area: self.shuffled([f"{number} {street}" for number in range(1, 90) for street in streets.split(", ")])
            for area, streets in STREETS.items()
        }

    def shuffled(self, items: Sequence[str]) -> Iterator[str]:
        # Of the generator's methods, only random() gives the same numbers in every version of Python.
        return iter(sorted(items, key=lambda _: self.random.random()))

    def pick(self, items: Sequence[str]) -> str:
        return next(self.shuffled(items))

    def venue(self, candidates: Iterator[str], area: str, **cells: str) -> Row:
        name = next(new for new in candidates if all(is_distinct(new, old) for old in self.names))
        self.names.append(name)
        postcode = f"ZZ{AREAS.index(area) + 1} {self.pick('123456789')}{self.pick('ABDEFGH')}{self.pick('JLNPRTW')}"
        contact = {"address": next(self.addresses[area]), "phone": next(self.phones), "postcode": postcode}
        return {"name": name, "area": area, **cells, **contact}

    def place_names(self, nouns: str) -> Iterator[str]:
        return (f"{place} {self.pick(nouns.split(', '))}" for place in self.places)

    def restaurants(self) -> Iterator[Row]:
        for food, (forms, words) in (COMMON_FOODS | OTHER_FOODS).items():
            cells = list(product(AREAS, PRICES))
            if food in OTHER_FOODS:
                outskirts = list(self.shuffled([area for area in AREAS if area != "centre"]))[:2]
                cells = [("centre", price) for price in PRICES] + [(area, self.pick(PRICES)) for area in outskirts]
            for word, (area, price) in zip(words.split(), cells, strict=True):
                names = (form.format(word) for form in self.shuffled(forms.split(", ")))
                yield self.venue(names, area, food=food, pricerange=price)

    def hotels(self) -> Iterator[Row]:
        for area, price, kind in product(AREAS, PRICES, HOTELS):
            by_lot = (self.pick(OTHER_STARS[price]), self.pick(("yes", "no", "no")), self.pick(("yes", "yes", "no")))
            for stars, parking, internet in (("4", "yes", "yes"), ("3", "yes", "yes"), by_lot):
                comforts = {"stars": stars, "parking": parking, "internet": internet}
                yield self.venue(self.place_names(HOTELS[kind]), area, type=kind, pricerange=price, **comforts)

    def attractions(self) -> Iterator[Row]:
        for area, kind in [*product(["centre"], ATTRACTIONS), *product(AREAS, COMMON_ATTRACTIONS)]:
            fee = "free" if kind == "park" else self.pick(("free", "2 pounds", "4 pounds", "5 pounds", "8 pounds"))
            hours = HOURS.get(kind) or self.pick(("09:00 to 18:00", "10:00 to 17:00"))
            yield self.venue(self.place_names(ATTRACTIONS[kind]), area, type=kind, entrancefee=fee, openhours=hours)

    def trains(self) -> Iterator[Row]:
        for departure, destination in permutations(STATIONS, 2):
            minutes = STATIONS[departure] + STATIONS[destination]
            first = 5 * 60 + 5 * int(self.pick("012345"))
            interval = 60 if TOWN in (departure, destination) else 120
            for day, leaves in product(SCHEMA.slot("train", "day").values, range(first, 24 * 60, interval)):
                yield {
                    "trainid": next(self.train_ids),
                    "departure": departure,
                    "destination": destination,
                    "day": day,
                    "leaveat": clock(leaves),
                    "arriveby": clock(leaves + minutes),
                    "duration": f"{minutes} minutes",
                    "price": f"{2 + minutes * (0.2 if day in ('saturday', 'sunday') else 0.3):.2f} pounds",
                }


def is_distinct(name: str, other: str) -> bool:
    return fuzz.ratio(name.lower(), other.lower()) < MAX_SIMILARITY


def clock(minutes: int) -> str:
    return f"{minutes // 60 % 24:02d}:{minutes % 60:02d}"


def write_town(folder: Path) -> None:
    town = Town(seed=0)
    tables = {
        "restaurant": ("name food pricerange area address phone postcode", town.restaurants()),
        "hotel": ("name type pricerange area stars parking internet address phone postcode", town.hotels()),
        "attraction": ("name type area entrancefee openhours address phone postcode", town.attractions()),
        "train": ("trainid departure destination day leaveat arriveby duration price", town.trains()),
    }
    folder.mkdir(parents=True, exist_ok=True)
    for domain, (columns, rows) in tables.items():
        with (folder / f"{domain}.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, columns.split(), lineterminator="\n")
            writer.writeheader()
            # The first match is offered first, so venues are mixed; a timetable stays in order.
            writer.writerows(rows if domain == "train" else sorted(rows, key=lambda row: row["phone"]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Writes the tables of the invented town of Wrenmouth.")
    parser.add_argument("folder", type=Path)
    write_town(parser.parse_args().folder)
