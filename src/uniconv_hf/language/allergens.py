"""The allergens that labels must declare, and the foods that hold them.

They are listed, since nearness of meaning cannot tell: "barley" lies no nearer to "gluten" than "soy" does.
"""

from uniconv_hf.language.text import stem, value_keys

_FAMILIES = {
    "nut": "peanut groundnut almond hazelnut walnut cashew pecan pistachio macadamia chestnut marzipan praline",
    "dairy milk lactose": "cheese butter cream yoghurt yogurt whey ghee",
    "gluten": "wheat barley rye oat spelt flour semolina couscous",
    "shellfish crustacean mollusc mollusk": "prawn shrimp crab lobster crayfish mussel oyster clam scallop squid",
    "fish": "anchovy anchovies salmon tuna cod haddock mackerel sardine",
    "soy soya soybean": "tofu edamame miso",
    "egg": "mayonnaise meringue",
    "sesame": "tahini",
    "celery": "celeriac",
    "sulphite sulfite": "sulphur sulfur",
}
_STEMS = [({*map(stem, names.split())}, {*map(stem, foods.split())}) for names, foods in _FAMILIES.items()]


def may_hold(item: str, allergen: str) -> bool:
    """Walnuts hold nuts, and "nuts" may be walnuts. Almonds are no walnuts, and "nut free" is no allergen."""
    own, said = ({*map(stem, value_keys(text))} - {stem("tree")} for text in (item, allergen))
    return stem("free") not in own and any(
        own & (names | foods if said <= names else names) for names, foods in _STEMS if said and said <= names | foods
    )
