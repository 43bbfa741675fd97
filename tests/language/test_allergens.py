import pytest

from uniconv_hf.language.allergens import may_hold


@pytest.mark.parametrize(
    ("item", "allergen", "holds"),
    [
        ("Walnuts", "tree nuts", True),
        ("nuts", "walnuts", True),
        ("barley malt", "gluten", True),
        ("milk", "dairy", True),
        ("almonds", "walnuts", False),
        ("nuts", "nut-free", False),
        ("gluten free", "gluten", False),
        ("fish", "shellfish", False),
    ],
)
def test_an_item_may_hold_an_allergen(item, allergen, holds):
    assert may_hold(item, allergen) == holds
