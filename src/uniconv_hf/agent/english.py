"""The English of replies: the generator's sentences, and a corpus's. None of it is applied to a user's words.

None names a domain or a slot: those words come from the schema.
"""

import re


def _any(*alternatives: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w'])(?:{'|'.join(alternatives)})(?![\w'])", re.IGNORECASE)


# What a reply's sentence says. These see lower-case tokens with a space between each two.
QUESTION = re.compile(r"\?|^(?:\w+ , )?(?:would|shall|should|do you|did you|can i|may i|what|which|how|when|where)\b")
ASKS_FOR_A_VALUE = _any(
    r"what|which|when|where|how (?:many|long)|prefer\w*|in mind|do you need|particular|specific|narrow"
)
NEXT_QUESTION = re.compile(r"\b(?:and|or) (?=wh|how)")
ASKS_WHERE, ASKS_WHEN = _any(r"where|from|destination|location|station"), _any(r"when|time|day|date")
OFFERS_TO_TELL = re.compile(r"(?:would you like|do you (?:want|need)|(?:shall|can|may) i (?:give|get))\b[^.!?]*\?$")
MORE_ABOUT_IT = _any(r"info|information|details|(?:know|hear) more")
ASKS_FOR_A_TIME = _any("(?:what|and|which) time")
PROPOSES_A_RETRY = _any(r"(?:another|different) (?:day|time|night)")
PROPOSES_A_CHANGE = _any(r"try|another|different|other|else|chang\w+|instead|broaden|expand")
BARE_YES = re.compile(r"(?:yes(?: ,)? )?(?:(?:it|they|that|there|we|i) (?:\w+ )?(?:do|does|is|are) ?)?[.!]?")
ANYTHING_ELSE = _any("(?:anything|something|what) else|any (?:other|further|more) (?:assistance|help|questions)")
BOOKS_IT = _any(r"(?:book|reserve) (?:it|that|this)")
ASSENT = re.compile(
    r"^(?:(?:yes|yeah|yep|sure(?: thing)?|certainly|absolutely|of course|definitely|indeed)\b(?: [,.!]+)? ?"
    r"|no(?: problem| worries)?(?: [,.!]+ ?|$))+"
)
"""An opening that reads as the answer to whatever was asked."""
HARMLESS_NEGATION = _any(r"(?:no|not a) (?:problem|trouble|worries)|(?:don't|do not) hesitate|if not|why not")
NEGATION = _any(r"no|not|\w+n't|none|nothing|neither|nor|cannot|unable|unavailable|unsuccess\w*")
APOLOGY = _any(r"sorry|unfortunately|apolog\w+|afraid")
NOT_KNOWN = _any(r"information|info|listed|know|unknown|provided|sure")
WHOLE_SEARCH = _any(
    r"criteria|match\w*|meet\w*|fit\w*|such",
    r"that(?! (?:day|area|time|part|side|price|type|kind))|those|these|your|request\w*|specifications?",
)
CLAIMS_ROWS = _any(r"there(?: is| are|'s)|(?:i|we)(?: do)? (?:have|found|see)|(?:i|we)'ve (?:got|found)|however|but")
OF_ALL_MATCHES = _any(r"all(?! set| right)|both|each(?! \.)|most|some|others?|rest")
ONLY_ONE = _any(r"(?:the|your|our) only|(?:only|just) (?:have )?(?:one|an?)|there(?: is|'s) one|one (?:result|match)")
INEXACT_COUNT = re.compile(
    r"(?:about|over|around|than|least|nearly|for) \[choice\]|\[choice\] (?:other|more|of|are|is|ha)|\band one\b"
)
ABOUT_BOOKING = _any(r"book\w*|reserv\w*|tickets?|seats?")
CONFIRMS = _any(
    r"booked|reserved|confirmed|success\w*|scheduled|arranged|completed?|secured|purchased|all set|done",
    r"(?:booking|reservations?|table|your tickets?|rooms?) (?:is|was|are|has|have|will)",
    r"(?:was|were) able|you have an?|i (?:have |'ve )?(?:made|got)|will (?:be )?(?:pick\w*|there|wait\w*)",
)
NAMES_A_REFERENCE = _any(r"(?:reference|ref|confirmation|reservation|booking) (?:number|code)|reference is")
OFFERS_TO = _any(r"can|could|would|if|able to|happy to|need|just|ready|before|once|in order")
HAS_BOOKED = _any(
    r"(?:i|we)(?: have|'ve)? (?:booked|reserved)|(?:booking|reservation) (?:was|is) (?:successful|confirmed)"
)
HAS_FAILED = _any(
    r"sorry|unfortunately|apolog\w+|unsuccess\w*|unable|unavailable|not|\w+n't|no(?! problem)",
    r"(?:fully|all|are|is) booked|(?:another|different|shorter) (?:day|time|stay)",
)
"""After a request that had all its details."""
NEEDS_TO_KNOW = _any(r"need to know|let me know|tell me")
GIVES_REFERENCE = re.compile(
    r"\b(?:reference|confirmation)\b[^.?!\d]{0,30}?\b((?=[a-z-]*\d|DEMO)[\w-]+)", re.IGNORECASE
)
PROMISES = _any(
    r"(?:i will|i'll|let me|i am going to|i'm going to|while i)(?! (?:just )?(?:need|know|be happy|be glad))",
    r"(?:one|a) (?:moment|second|minute)|please (?:hold|wait)|hold on|working on",
)
UNFOUNDED = _any(
    r"near\w*|close|next to|walking|popular|famous|best|favou?rite|highly|reviews?|heard?|cheapest|cheaper|luxur\w+",
    r"every (?:\w+ )?hours?|hourly|(?:an|half|the) hour|(?<!feel )free(?! (?:on|at) \[)",
    r"(?<=\] )(?:is|are) (?:also |still )?available|availability|vacanc\w+",
    r"the other (?:one )?is|same|open(?! \[| from \[)|closed|full",
    r"(?:is|it's) an? (?:very )?(?:great|nice|lovely|good|wonderful|excellent|fantastic|beautiful) "
    r"(?!choice|option|fit)\w+",
    r"(?<!our )system|e ?-? ?mail|total|(?<!no )(?<!not a )problem",
)
"""Claims that no table backs."""
MALFORMED = re.compile(
    r"^[,.?!:;]|^(?:would|do) you \w+ \?|: (?!\[)|\ban? (?:\[\w+\] (?:-ly )?)?(?:priced |star )[.,]"
    r"|preference (?:on|for|of|in) (?:the |a )?\[|\b(?:an?|the|and) [.?]|\b(\w{4,}) (?:and|or) \1\b"
    r"|(how many \w+)\b.*\2|^the [^,]*\?$"
)
EARLIEST, LATEST = _any("earliest|first"), _any("latest|last|closest")
BOUND = re.compile(r"\b(?:after|before|by) $")
FAREWELL = _any(
    r"(?:good ?-? ?)?bye|have an? \w+ (?:day|night|evening|time|trip|stay)|thank you for (?:using|c\w+)",
    r"you(?:'re| are) (?:\w+ )?welcome|glad (?:i|we|to have)|my pleasure",
)

REWORDINGS = [
    (re.compile(old), new)
    for old, new in (
        (
            r"(?: ,)?(?: (?:and|which|that))?(?: (?:is|will be|you can|can be|you will))?"
            r" (?:payable|pay|paid|due) (?:at|upon) \w+ \w+",
            "",
        ),
        (r"\btotal (?:fee|cost|price|fare|charge)((?: \w+){0,2} (?:is|of|will be)(?: :)? \[\w+\])", r"fee\1 each"),
        (r"\b(?:very |really )?(?:great|nice|lovely|wonderful|excellent|fantastic|good) (?=\[)", ""),
        (r"\] (?=(?:your |the )?\w+ number (?::|is)|(?:can|may) i help|is there anything|anything else)", "] . "),
    )
]
"""The corpus's habits that are true only of its own town, or of no table at all; and a stop that it leaves out."""

OF_TOWN = r"(?: (?:part|side|area))?(?: of (?:the )?(?:town|city))?"

# How a value is capitalised.
PROPER_ADJECTIVE = re.compile(
    r"\b(?!vegan|vegetarian|fish|sandwich|cheese)\w{2,}(?:[^e]an|[nprk]ean|ese|ish|nch|tch|ai|eek|iss)\b"
)
WEEKDAY = re.compile(r"\b(?:mon|tues|wednes|thurs|fri|satur|sun)day\b")
STREET = _any(r"street|road|lane|way|avenue|parade|square|drive|passage|hill")
SMALL_WORDS = frozenset("a an and at by de du from in of on the".split())
