"""The words that hold a sentence together, and name nothing."""

FUNCTION_WORDS = frozenset(
    "1 a about all also am an and any anyone anything are as at be been but by can could did do does else find for "
    "from get give go had has have he her here him his how i if im in is it its just like list look looking many me "
    "more much my need no not now of ok okay on ones only or other our out please see she should show so some "
    "something tell than thank thanks that the their them then there these they this those to up us want was we were "
    "what whats when where which who why will with would arent cant doesnt dont hasnt havent isnt wont yes you your "
    "each every".split()
)
