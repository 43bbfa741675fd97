"""The English that the policy has to recognise, in users' messages and in the generator's sentences.

None of it names a domain or a slot: those words come from the schema.
"""

import re


def _any(*alternatives: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w'])(?:{'|'.join(alternatives)})(?![\w'])", re.IGNORECASE)


_NOT = r"(?:do ?n[o'’]?t|not|never|no need to|without|wo ?n[o'’]?t)"

# What a user says.
ASKS_FOR_ANOTHER = _any(
    r"(?:another|a different|any other|some other|the other|a later|the next|an alternat\w+)"
    r"(?! (?:day|night|time|date|area|part|side|type|kind|question|thing|price|ticket|person|booking|reservation))",
    r"other (?:ones?|options?|choices?|places?|suggestions?)",
    r"(?:something|somewhere|anywhere|what) else(?! (?:can|do) you)",
    r"^(?:is there |got |have you got )?anything else\W*$",
    r"any others|next one|not (?:that|this) one|do ?n[o'’]?t (?:like|want) (?:that|this|it)",
)
SPEAKS_OF_BOOKING = _any(
    r"(?:re)?book\w*", r"reserv\w*", r"tickets?", r"seats?", r"a table", r"rooms?", r"reference", r"confirmation",
    r"(?:take|get|buy) (?:it|that)",
)  # fmt: skip
ASKS_TO_BOOK = _any(r"(?:book|reserve)(?! about)", r"make (?:a|the|me a) (?:booking|reservation)")
DECLINES = _any(
    rf"{_NOT}(?: \w+){{0,4}} (?:book\w*|reserv\w*)", r"no (?:booking|reservation)s?", r"not (?:yet|now|right now)",
    r"cancel\w*", r"hold off", r"maybe later", r"(?:just|only) (?:looking|browsing)", r"think about it",
    r"before (?:you |i |we )?(?:book|reserv)\w*", r"^\W*(?:no|nope|nah|never ?mind)\W*(?:thanks|thank you)?\W*$",
)  # fmt: skip
CANCELS = _any(r"cancel\w*")
CLOSES = _any(r"thanks?", r"thx", r"(?:good)?bye", r"cheers", r"that(?:'?s| is| will be|'ll be) (?:all|it|everything)")
NEGATES_NEXT = re.compile(r"\b(?:not|except|besides|than|instead of|from|near|to)\W+(?:the )?$", re.IGNORECASE)

# What a reply's sentence says. These see lower-case tokens with a space between each two.
QUESTION = re.compile(r"\?|^(?:\w+ , )?(?:would|shall|should|do you|did you|can i|may i|what|which|how|when|where)\b")
ASKS_FOR_A_VALUE = _any("what", "which", "when", "where", r"how (?:many|long)", r"prefer\w*", "in mind", "do you need")
HARMLESS_NEGATION = _any(r"(?:no|not a) (?:problem|trouble|worries)", r"(?:don't|do not) hesitate", "if not", "why not")
NEGATION = _any(
    "no", "not", r"\w+n't", "none", "nothing", "neither", "nor", "cannot", "unable", r"un(?:available|success\w*)"
)
APOLOGY = _any("sorry", "unfortunately", r"apolog\w+", "afraid")
NOT_KNOWN = _any(r"information|info|listed|know|unknown|provided|sure")
WHOLE_SEARCH = _any(r"criteria|match\w*|meet\w*|fit\w*|such|that|those|these|your|request\w*|specifications?")
CLAIMS_ROWS = _any(
    r"there(?: is| are|'s)", r"(?:i|we)(?: do)? (?:have|found|see)", r"(?:i|we)'ve (?:got|found)", "however", "but"
)
OF_ALL_MATCHES = _any("all(?! set| right)", "both", "each", "most", "some", "others?", "rest")
ONLY_ONE = _any(
    r"(?:the|your|our) only", r"(?:only|just) (?:have )?(?:one|an?)", r"there(?: is|'s) one", r"one (?:result|match)"
)
INEXACT_COUNT = re.compile(
    r"(?:about|over|around|than|least|nearly|for) \[choice\]|\[choice\] (?:other|more|of|are|is|ha)"
)
ABOUT_BOOKING = _any(r"book\w*", r"reserv\w*", "tickets?", "seats?")
CONFIRMS = _any(
    r"booked|reserved|confirmed|success\w*|scheduled|arranged|completed?|secured|purchased|all set|done",
    r"(?:booking|reservations?|table|tickets?|rooms?) (?:is|was|are|has|have|will)",
    r"(?:was|were) able", r"you have an?", r"i (?:have |'ve )?(?:made|got)", r"will (?:be )?(?:pick\w*|there|wait\w*)",
)  # fmt: skip
PROMISES = _any(
    r"(?:i will|i'll|let me|i am going to|i'm going to|while i)(?! (?:just )?(?:need|know|be happy|be glad))",
    r"(?:one|a) (?:moment|second|minute)", r"please (?:hold|wait)", r"hold on", r"working on",
)  # fmt: skip
UNFOUNDED = _any(
    r"near\w*|close|next to|walking|popular|famous|best|favou?rite|highly|reviews?|heard?|cheapest|cheaper|luxur\w+",
    r"every (?:\w+ )?hours?|hourly|(?:an|half|the) hour|(?<!feel )free|same|open|closed|full|system|e ?-? ?mail|total",
)
"""Claims that no table backs."""
EARLIEST, LATEST = _any("earliest", "first"), _any("latest", "last", "closest")
BOUND = re.compile(r"\b(?:after|before|by) $")
FAREWELL = _any(
    r"(?:good ?-? ?)?bye", r"have an? \w+ (?:day|night|evening|time|trip|stay)", r"thank you for (?:using|c\w+)"
)

REWORDINGS = [
    (re.compile(old), new)
    for old, new in (
        (r"(?: ,)?(?: (?:and|which|that))?(?: (?:is|will be|you can|can be|you will))?"
         r" (?:payable|pay|paid|due) (?:at|upon) \w+ \w+", ""),
        (r"\btotal (?:fee|cost|price|fare|charge)((?: \w+){0,2} (?:is|of|will be)(?: :)? \[\w+\])", r"fee\1 each"),
        (r"\b(?:very |really )?(?:great|nice|lovely|wonderful|excellent|fantastic|good) (?=\[)", ""),
    )
]  # fmt: skip
"""The corpus's habits that are true only of its own town, or of no table at all."""

PROPER_ADJECTIVE = re.compile(
    r"\b(?!vegan|vegetarian|fish|sandwich)\w{2,}(?:[^e]an|[pr]ean|ese|ish|nch|tch|ai|eek|iss)\b"
)
WEEKDAY = re.compile(r"\b(?:mon|tues|wednes|thurs|fri|satur|sun)day\b")
SMALL_WORDS = frozenset(["a", "an", "and", "at", "by", "de", "du", "from", "in", "of", "on", "the"])
STREET = _any(r"street|road|lane|way|avenue|parade|square|drive|passage|hill")
