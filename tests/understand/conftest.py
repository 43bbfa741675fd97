from datetime import date

import pytest

from uniconv_hf import Agent, Database

GARDENERS = """\
ID,Name,Town,Born,Joined,Fee,Plot size (m2),Status,Grows,Notes
G1,Ada Obi,Ludlow,1961,2024-03-04,£40,120,Paid,"beans, leeks",Keeps bees
G2,Tom Reed,Bridgnorth,1975,2025-03-20,£55,250,Unpaid,potatoes,
G3,Ivy Lam,Ludlow,1988,2025-07-11,£25,60,Paid,"leeks, garlic",Shares a shed
G4,Raj Nair,Much Wenlock,1969,2026-01-15,£70,300,Paid,"garlic, beans",
G5,Una Boyd,Bridgnorth,2001,2026-09-02,£30,90,Unpaid,rhubarb,New gate wanted
G6,Leo Marsh,Ludlow,1994,2026-12-22,£200,180,Paid,potatoes,
"""
HARVESTS = """\
Harvest ID,Gardener ID,Crop,Weight (kg)
H1,G1,beans,4
H2,G1,leeks,6
H3,G2,potatoes,30
H4,G3,garlic,2
H5,G4,beans,9
H6,G6,potatoes,21
"""


@pytest.fixture(scope="session")
def allotments(agent, tmp_path_factory):
    """An agent over two linked tables, on Monday 4 January 2027."""
    folder = tmp_path_factory.mktemp("allotments")
    (folder / "gardeners.csv").write_text(GARDENERS, encoding="utf-8")
    (folder / "harvests.csv").write_text(HARVESTS, encoding="utf-8")
    return Agent(agent.network, None, Database.open(folder), today=date(2027, 1, 4))
