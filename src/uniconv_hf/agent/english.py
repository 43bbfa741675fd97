"""The English that the policy has to recognise, in users' messages and in the generator's sentences.

None of it names a domain or a slot: those words come from the schema.
"""

import re


def _any(*alternatives: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w'])(?:{'|'.join(alternatives)})(?![\w'])", re.IGNORECASE)


_NOT = r"(?:do ?n[o'’]?t|not|never|no need to|without|wo ?n[o'’]?t)"

# What a user says.
ASKS = re.compile(r"\?|\b(?:what|when|how|tell|give|please)\b", re.IGNORECASE)
ASKS_ABOUT_IT = _any(
    r"(?:does|has|is) (?:it|that|this)|(?:do|have) they|(?:if|whether) (?:it|they)",
    r"(?:^is there|(?:if|whether) there(?: is|['’]s))(?! an?\b| one)",
)
ASKS_WHETHER = _any(r"does|^has|do they|is there|if|whether")
ASKS_FOR_ANOTHER = _any(
    r"(?:another|a different|any other|some other|the other|a later|the next|an alternat\w+)"
    r"(?! (?:day|night|time|date|area|part|side|type|kind|question|thing|price|ticket|person|booking|reservation))",
    r"other (?:ones?|options?|choices?|places?|suggestions?)",
    r"(?:something|somewhere|anywhere|what) else(?! (?:can|do) you)",
    r"^(?:is there |got |have you got )?anything else\W*$",
    r"any others|next one|not (?:that|this) one|do ?n[o'’]?t (?:like|want) (?:that|this|it)",
)
GOES_BACK = _any(
    r"the (?:earlier|previous|one before|first one you)|(?:go|going) back to the|the first one (?:was|is|after)"
)
ASKS_FOR_ADVICE = _any(
    r"recommend\w*|suggest\w*|surprise me|(?:pick|choose) (?:one|for me|any\w*)|you (?:pick|choose|decide)"
)
SPEAKS_OF_BOOKING = _any(
    r"(?:re)?book\w*|reserv\w*|tickets?|seats?|a table|rooms?|reference|confirmation|(?:take|buy) it"
)
ASKS_TO_BOOK = re.compile(
    r"(?:^|[,.!?;]|\b(?:please|just|and|then|now|ok|okay|yes|sure|let['’]?s|(?:can|could|would|will) (?:you|i|we)"
    r"|(?<!do i )(?<!do we )(?:like|want|need|love) (?:you )?to))"
    r"\W*(?:book|reserve|make (?:a|the|me a) (?:booking|reservation))\b",
    re.IGNORECASE,
)
BOOKS_IT = _any(r"(?:book|reserve) (?:it|that|this)")
AGREES = re.compile(
    r"(?:\W*\b(?:yes|yeah|yep|yup|sure|ok|okay|please|do|it|go ahead|great|sounds good|thanks|thank you)\b){1,5}\W*",
    re.IGNORECASE,
)
SAYS_YES = re.compile(r"\W*(?:yes|yeah|yep|yup|sure|please do)\b", re.IGNORECASE)
ONLY_ENQUIRES = re.compile(
    r"\W*(?:is|are|does|will it|would it|(?:do|must|should) (?:i|we)|how (?:much|long))\b", re.IGNORECASE
)
DECLINES = _any(
    rf"{_NOT}(?! mind| care| matter)(?: \w+){{0,4}} (?:book\w*|reserv\w*)",
    r"(?:book|reserve|do|call)(?: \w+){0,2} (?:(?<!for )(?<!just )(?:myself|ourselves)|later|online)",
    r"(?:i|we)(?: will|['’]ll) book for (?:myself|ourselves)",
    r"no (?:booking|reservation)s?|not (?:yet|now|right now)|cancel\w*|hold off|maybe later|forget it|never ?mind",
    r"(?:just|only) (?:looking|browsing)|think about it|before (?:you |i |we )?(?:book|reserv)\w*",
    r"^\W*(?:no|nope|nah)\W*(?:thanks|thank you)?\W*$",
)
GOES_ON = _any(
    r"also|(?:can|could) you|(?:am|'m) looking|i need an?|recommend\w*|(?:what|where|when|which|how)\b[^.!]*\?"
)
SAYS_GOODBYE = _any(r"(?:good ?-?)?bye")
LEAVES = _any(r"(?:good ?-?)?bye|never ?mind")
IMPLIES_A_COUNT = _any(
    r"myself|me|alone|solo|single|own|us|both|couple|pair|dozen|same|plus|including|and (?:i|my)|with (?:my|an?|the)",
    r"an? (?:\w+ )?(?:ticket|seat|night|person)|tonight|overnight|weekend",
)
"""Words from which a number may follow that nobody says, as two does from "my wife and I"."""
HAS_COMPANY = _any(r"(?:and|with|plus) my|my \w+ and (?:i|me|myself)|of us|both")
_OTHERS = r"(?:friends?|others?|colleagues?|kids?|child(?:ren)?|guests?|(?:more )?(?:people|persons?|adults?))"
ME_AND_OTHERS = _any(
    rf"(?:me|myself) (?:and|plus|with) (?:my )?(\w+) {_OTHERS}", rf"(\w+) {_OTHERS} (?:and|plus) (?:me|myself)"
)
WONDERS = _any(r"^(?:is|are|does)|what(?! about)|how (?:much|long)|if|price|cost|each|per")
"""Words beside which a number may be an example or a second choice."""
LATE_IN_THE_DAY = _any(r"(?<!good )(?:evening|afternoon)|dinner")
WEEK = _any(r"(?:a|one) (?:whole )?week")
ONLY_THANKS = re.compile(r"\W*(?:(?:ok|okay|great)\W+)?thank(?:s| you)\W*", re.IGNORECASE)
ASKS_FOR_REFERENCE = _any(r"reference|ref|(?:confirmation|booking) (?:number|code)")
ASKS_IF_BOOKED = _any(r"(?:did|have) you (?:book|reserv)\w*|(?:is|was|has) (?:\w+ ){1,3}(?:booked|reserved)")
CANCELS = _any(r"cancel\w*")
CLOSES = _any(
    r"thank\w*|thx|(?:good ?-?)?bye|cheers|appreciat\w+|see you|you too|helpful|nothing (?:else|more)",
    r"(?:that|this)(?:['’]?s| is| was| will| would| should|['’]ll)(?: about| be)? (?:all|it|everything|do)",
    r"(?:good|nice|great|wonderful) (?:day|night)|(?:all|everything) (?:set|done|(?:that )?i need\w*)",
    r"i(?:['’]?m| am) (?:good|done|fine)|^\W*(?:no|nope)\W*$",
)
REJECTS_NEXT = re.compile(
    r"\b(?:not|nothing|except|too|least|(?:any|every)\w+ but|instead of|rather than|do ?n[o'’]?t (?:want|like))"
    r" (?:very |an? |the |in the )?$",
    re.IGNORECASE,
)
OTHER_END = re.compile(r" (?:to|from) ")
NAMES_AN_END = re.compile(r"(?<!close )(?<!next )\b(to|from|(?:destination|departure) is) (?:the )?$")
CHANGES_MIND = _any(r"actually|instead|rather|second thoughts?|changed my mind")
IS_INDIFFERENT = _any(r"any\w*|\w+ever|either|no|not|\w+n['’]?t|matter|open|flexible|fine|pick|choose|surprise")
CORRECTS = _any(r"change (?:that|it|the time)|make (?:that|it)(?! to| there| in)|instead|meant")
ONLY_AT = re.compile(r"(?!.*\b(?:be|being|reach|make|drop\w*|reservation|booking)\b).*\bat \d")
"""A time with no word that makes it an arrival, as in "be there at 10:00"."""
OF_A_THING = re.compile(r"\b(?:of|for) (?:the|my|our|that) \w+|\bthe \w+['’]s\b", re.IGNORECASE)
THAT_PLACE = re.compile(r"(?<=\bfrom )t?here\b|(?<=\bto )t?here\b", re.IGNORECASE)
GOES_THERE = _any(r"(?:an? \w+|(?:get|take|go)(?: me| us)?) there(?! is| are)")
SOME_PLACE = re.compile(
    r"\bthe (?!(?:same|other|first|second|two)\b)([a-z]+(?: [a-z]+)??)(?=\s*(?:[,.!?]|$)"
    r"| (?:to|from|at|by|for|on|after|before|and|please|leaving|arriving)\b)"
)
"""One or two words after "the", up to where a phrase ends."""
BOTH_PLACES = _any(r"between|both|commut\w+|(?:two|2) (?:places|locations)")
SETS_NEXT_ASIDE = re.compile(
    r"\b(?:not|but|except|besides|than|instead of|forget|from|near|(?:close|next) to)\W+(?:the )?$", re.IGNORECASE
)

# What a reply's sentence says. These see lower-case tokens with a space between each two.
QUESTION = re.compile(r"\?|^(?:\w+ , )?(?:would|shall|should|do you|did you|can i|may i|what|which|how|when|where)\b")
ASKS_FOR_A_VALUE = _any(
    r"what|which|when|where|how (?:many|long)|prefer\w*|in mind|do you need|particular|specific|narrow"
)
ASKS_FOR_A_PLACE = _any("where|destination|location")
NEXT_QUESTION = re.compile(r"\b(?:and|or) (?=wh|how)")
ASKS_WHERE, ASKS_WHEN = _any(r"where|from|destination|location|station"), _any(r"when|time|day|date")
OFFERS_TO_TELL = re.compile(r"(?:would you like|do you (?:want|need)|(?:shall|can|may) i (?:give|get))\b[^.!?]*\?$")
MORE_ABOUT_IT = _any(r"info|information|details|(?:know|hear) more")
PROPOSES_A_CHANGE = _any(r"try|another|different|other|else|chang\w+|instead|broaden|expand")
BARE_YES = re.compile(r"(?:yes(?: ,)? )?(?:(?:it|they|that|there) (?:\w+ )?(?:do|does|is|are) ?)?[.!]?")
ANYTHING_ELSE = _any("anything else")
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
