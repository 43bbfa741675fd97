"""Recognises secrets, a business's own figures and private people, by headers and by the shape of cells.

A column that is withheld wrongly costs its owner one line of schema, and one that is told wrongly cannot be taken back.
So visitors lose the doubtful cases. Owners lose secrets too, so a word with an everyday meaning ("salt", "pin")
marks a secret only over cells that look like one.
"""

import re
from collections.abc import Callable, Collection
from functools import cached_property

from uniconv_hf.language.nouns import singular
from uniconv_hf.tables.cells import Cells
from uniconv_hf.tables.headers import noun_of, words_of
from uniconv_hf.tables.sheet import Sheet

_SAMPLED, _SEARCHED = 200, 5000


def _any(words: str) -> str:
    """An expression for one of some words, in which `_` stands for a space that may be left out."""
    return f"(?:{'|'.join(words.split()).replace('_', ' ?')})"


def _has(*phrases: str) -> Callable[[str], object]:
    return re.compile(rf"\b(?:{'|'.join(phrases)})\b").search


def _is(*phrases: str) -> Callable[[str], object]:
    return re.compile("|".join(phrases)).fullmatch


_SECRET = _has(
    _any(r"\w*pass_words? \w*passwd pwd pw pass_phrase pass_code pass_hash user_pass passwort kennwort credentials?")
    + r"(?! (?:manager|protect\w*|policy|required|length|support))",
    _any("api access auth bearer refresh reset session csrf oauth remember verification confirmation login stripe")
    + " ?(?:token|secret)s?",
    _any("api access secret private licen[cs]e encryption signing ssh session activation auth") + " ?keys?",
    _any("security secret") + " (?:answer|question|code)s?",
    _any("door alarm gate entry access safe key_safe lock_box key_box lock wi_fi recovery backup") + " (?:code|pin)s?",
    _any("cvv cvc otp totp ssn iban nino sort_code social_security_n[ou]\\w* key_safe") + "$",
    _any("routing passport ni national_insurance bank_account cc credit_card debit_card") + " (?:number|no|num)",
    _any("client app webhook otp totp mfa fa") + " secret",
    "^national insurance$|^bank details$",
)
_SECRET_IF_OPAQUE = _has(_any("tokens? secrets? salt hash hashed digest pass key cookie nonce"))
_SECRET_IF_DIGITS = (
    (_is(r"(?:\w+ )?pin(?: number| no)?", r"\w+ pin code"), r"\d{4,8}"),
    (_is("pin ?code"), r"\d{4}"),
    (_has("card", "cc", "pan"), r"(?:[\d*xX][ -]?){14,19}"),
    (_has("bank", "passport"), r"[A-Z]{0,2}\d[\d -]{7,}"),
)
_CREDENTIAL = re.compile(
    r"\$(?:2[abxy]?|argon2\w*|scrypt|pbkdf2[\w-]*|[156y]|P|H)\$[\w$./+=,-]{8}|\b(?:pbkdf2|scrypt|argon2)[\w:]*[$:]\S{8}"
    r"|\beyJ[\w-]{8,}\.[\w-]{8,}\.|\b(?:[sr]k_(?:live|test)_|whsec_|gh[pousr]_|xox[abps]-|shpat_)[\w-]{8}"
    r"|\b(?:sk-|hf_)\w{20}|\bAKIA[A-Z\d]{16}|PRIVATE KEY-----|://[^\s/:@]+:[^\s/@]+@"
)
_CARD = re.compile(r"(?<![\w.-])(?:[2-6]\d{3}(?:[ -]?\d{4}){3}|3[47]\d\d[ -]?\d{6}[ -]?\d{5})(?![\w-])")
_OFFICIAL = _is(r"[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){3,7}(?: ?[A-Z\d]{1,3})?", r"[A-Z]{2}(?: ?\d\d){3} ?[A-D]")
_SOCIAL_SECURITY = _is(r"\d{3}-\d\d-\d{4}")
_DIGEST = _is(r"(?i:[\da-f]{32}|[\da-f]{40}|[\da-f]{64}|[\da-f]{128})")
_IDENTIFIER = _has(_any("id uuid guid commit revision checksum sku code number no ref reference serial isin"))
_OPAQUE = _is(r"(?=.*\d)(?=.*[A-Za-z])[\w+/=.$:-]{12,}")
_YES_OR_NO = _is("(?i:yes|no|y|n|true|false|0|1)")

_FIGURE = _has(
    _any("margins? mark_ups? profits? cogs gp ebitda revenues? turnover takings commissions? suppliers? wholesale\\w*"),
    _any("cost trade buy buying buy_in purchase dealer landed supply floor reserve bottom invoice our_cost") + " price",
    _any("our unit item landed purchase buying product standard average avg stock net ingredients? food") + " ?costs?",
    r"cost (?:per (?:item|unit)|of goods|to (?:us|make|buy))|costprice|(?:bought|purchased|sourced) (?:for|from|at|in)",
    r"(?:price|we) paid|^paid$|^cp$|(?:lowest|min|minimum) (?:acceptable|offer)|^(?:total |net |gross |annual )?sales$",
    _any("internal private confidential") + r"(?:$| (?:notes?|comments?|remarks?|memo|info\w*|use|only|price|cost))",
    _any("staff admin office managers? owners? dealer our my hr") + " (?:s )?(?:notes?|comments?|remarks?|only)",
    "do not (?:publish|share|show)|not for (?:customers|public)",
)
_PAY = _has(
    _any("salary salaries wages? payroll remuneration compensation earnings pension"),
    r"^pay$|^bonus$|pay (?:rate|grade|per|band|gbp|usd|eur)|(?:hourly|annual|monthly|weekly|gross|net|base|of) pay",
)
_RATE = _has(r"(?:hourly|day|daily) rate|^rate$|bonus")
_COST = _is(r"(?:total )?costs?(?: (?:gbp|usd|eur|each|ex|exc|excl|inc|vat|net|per|kg|in))*")
_PRICE = _has(_any("prices? retail rrp msrp sell selling sells asking fees? charge rent"))
_NOT_FOR_CUSTOMERS = re.compile(
    r"(?i)^\W*(?:internal|confidential|private|staff only)\s*[:\]-]|\b(?:do not|don['’]?t) (?:tell|disclose)\b"
)
_REDEEMED = _is(r"(?:.* )?" + _any("gift_card gift_certificate voucher coupon discount promo") + "(?: code)?")
_OWN_BOOKS = _is(
    _any("supplier expense purchase payroll payslip salary wage pay cost costing margin profit budget ledger sale")
    + "|.* (?:supplier|expense|payroll|salary|wage|costing|margin)|(?:internal|private|confidential)(?: .*)?"
)
_PROGRAMS_OWN = _is(
    r"(?:.* )?"
    + _any("migration credential password token secret api_key audit_log login")
    + "|(?:auth|django|oauth) .*"
)

_PRIVATE = _any(
    "customer client order booking reservation user member membership patient subscriber guest student pupil tenant "
    "donor donation applicant attendee payment invoice transaction refund enquiry inquiry sign_up waiting wait_list "
    "mailing buyer shipment complaint rsvp message submission support_ticket contact_form"
)
_PRIVATE_TABLE = _is(
    rf"(?:.* )?{_PRIVATE}",
    rf"(?:.* )?{_PRIVATE} "
    + _any("item line detail address note history info log contact email profile meta account product book"),
)
_PARTY = _any("customer cust client buyer guest patient member user tenant student pupil donor recipient hirer")
_DETAIL = _any(r"names? first_name last_name surname e_mail phone mobile tel\w* address\w* id number no contact dob")
_PARTY_COLUMN = _has(
    rf"{_PARTY} ?(?:s )?(?:full )?{_DETAIL}",
    "(?:billing|shipping|delivery|ship to|bill to) " + _any(r"name address\w* street phone e_mail"),
    "(?:booked|ordered|bought|reserved|placed|hired|rented|borrowed|paid) by|(?:sold|let|rented|lent|shipped) to",
    "(?:order|invoice|booking|reservation|tracking) ?(?:id|number|no|ref|reference)|order date|^conversation$",
)
_BARE_PARTY = _is(_PARTY, "borrower", "sender")
_THIRD_PARTY = _has(rf"(?:owner|landlord|seller|consignor|parent|guardian|keeper) (?:s )?{_DETAIL}", "^landlord$")
_PERSONAL = _has(
    r"(?:home|personal|private) (?:address|phone|number|tel\w*|mobile|e ?mail|post ?code)",
    _any("dob date_of_birth birth_date birthday next_of_kin emergency_contact ip_address medical_notes? diagnosis"),
    _any("sick_days? sickness disciplinary appraisal tax_code"),
)
_CONTACT = _has(_any(r"e_mail phone telephone tel mobile cell whatsapp address post_code zip"))
_AT_WORK = _has(_any("work office business desk extension ext clinic practice bookings?"))
_DEALINGS = _has(
    _any("balance owed owes owing paid spent spend loyalty orders? party covers guests check_in arrival last_visit"),
    _any("subscribed opt_in consent signed_up last_login user_name allergies medication"),
)
_WORKER = _any(
    "staff staff_member team_member crew_member employee team crew rota roster shift stylist barber therapist doctor "
    "dentist vet practitioner teacher tutor instructor trainer coach agent adviser advisor consultant lawyer solicitor "
    "speaker faculty councillor volunteer"
)
_STAFF = _is(rf"(?:.* )?{_WORKER}(?: directory| name)?")
_OF_A_POST = _has(_any("role job_title position department specialit(?:y|ies) specialty works_on rota shifts? trade"))
_OUTSIDERS = _has(_any("contact lead prospect candidate application recruit"))
_DIARY = _is(r"(?:.* )?" + _any("appointment diary slot calendar visit hire loan"))
_NAME = _is(r"(?:full |first |last |sur|fore)?name|who|person|for")
_ON_OFFER = _is(
    r"(?:.* )?"
    + _any(
        "product item stock inventory catalog(?:ue)? menu dish service treatment price car vehicle bike listing "
        "property flat house cottage rental room course class event book venue shop store branch restaurant cafe pub "
        "hotel attraction location office business company school club clinic supplier vendor stall"
    )
)
_OF_A_PLACE = _has(_any("opening opens hours website url cuisine capacity rating stars facilities category venue"))
_NAME_PART = _has(_any("first_name last_name surname forename given_name family_name fname lname"))
_EMAIL = re.compile(r"([\w.+'-]+)@([\w-]+)(?:\.[\w-]+)+")
_PHONE = _is(r"(?:\+|\(?0)[\d ().-]{8,}\d", r"\(?\d{3}\)?[ .-]\d{3}[ .-]\d{4}")
_MOBILE = _is(r"(?:\+44 ?|0)7[\d ]{9,}")
_FREE_MAIL = _is(_any("gmail googlemail hotmail outlook live yahoo icloud me aol proton protonmail gmx btinternet"))
_DESK = _has(
    _any("info hello contact enquiries office admin sales bookings? reception mail team help support events hire shop")
)
_PERSON = re.compile(r"(?:(Mr|Mrs|Ms|Miss|Mx)\.? )?([^\W\d_]+)(?:[ '’-][^\W\d_]+\.?){0,3}")
_GIVEN_NAMES = frozenset(
    """aaron adam ahmed aisha alan alex alice ali amelia amir amy ana andrew andy angela ann anna anne anthony barbara
    ben beth bill bob brian carl carlos carol caroline catherine charles charlie charlotte chen chloe chris christine
    claire colin dan daniel dave david deborah diana ed edward elena elizabeth ella ellie emily emma eric eva eve fatima
    fiona frank fred gary george graham hannah harry hassan helen henry ian isabel isla ivan jack jacob james jamie jan
    jane jason jean jennifer jenny jessica jill jim jo joan joe john jon jose joseph josh juan julia julie karen kate
    katie keith ken kevin kim laura lauren leo li liam linda lisa liz louise lucy luis luke margaret maria marie mark
    martin mary matt matthew maya megan mei mia michael michelle mike mohammed nadia nancy neil nick nicola nina
    noah oliver olivia omar owen pat patricia patrick paul pete peter phil priya rachel raj ravi rebecca richard rob
    robert ruth ryan sally sam samuel sandra sara sarah scott sean simon sofia sophie stephen steve steven sue susan
    thomas tim tom tony wei will william yusuf zara zoe""".split()
)


class Column:
    """A header in plain words, and an even sample of its distinct cells."""

    def __init__(self, header: str, cells: Cells) -> None:
        self.header, self.cells = header, cells
        self.words = " ".join(word for word in words_of(header.replace("#", " no")) if word[0].isalpha())
        self.words = re.sub("['’]", " ", self.words)

    def sample(self, size: int = _SAMPLED) -> list[str]:
        return self.cells.distinct[1 :: len(self.cells.distinct) // size + 1]

    def share(self, fits: Callable[[str], object]) -> float:
        sample = self.sample()
        return sum(bool(fits(cell)) for cell in sample) / (len(sample) or 1)

    @cached_property
    def is_flag(self) -> bool:
        return self.share(_YES_OR_NO) == 1

    @property
    def is_text(self) -> bool:
        """An empty column may come to hold any."""
        return not self.is_flag and self.share(lambda cell: not any(map(str.isalpha, cell))) < 0.5

    @cached_property
    def emails(self) -> list[tuple[str, str]]:
        """Each address's own part and its host, if most cells are addresses."""
        found = [(m[1], m[2]) for cell in self.sample() if "@" in cell and (m := _EMAIL.fullmatch(cell.lower()))]
        return found if 2 * len(found) > len(self.sample()) else []

    @property
    def has_free_mail(self) -> bool:
        return 3 * sum(bool(_FREE_MAIL(host)) for _, host in self.emails) > len(self.emails)

    @property
    def has_own_emails(self) -> bool:
        """Those of people, as against info@ and a business's name at its own host."""
        own = [name for name, host in self.emails if not _DESK(name) and name[:5] not in host]
        return 2 * len(own) > len(self.emails)

    @property
    def is_contact(self) -> bool:
        return (bool(_CONTACT(self.words)) and not self.is_flag) or bool(self.emails) or self.share(_PHONE) > 0.5

    @property
    def names_people(self) -> bool:
        return bool(_NAME_PART(self.words)) or self.share(_is_person) > 0.3


def is_secret(column: Column, sheet: Sheet) -> bool:
    words = column.words
    if _SECRET(words):
        return not column.is_flag
    if any(is_called(words) and column.share(_is(shape)) > 0.5 for is_called, shape in _SECRET_IF_DIGITS):
        return True
    if _SECRET_IF_OPAQUE(words) and words != "key" and column.share(_OPAQUE) > 0.5:
        return True
    if words.endswith("value") and any(map(_names_secrets, sheet.cells.values())):
        return True
    long = [cell for cell in column.sample(_SEARCHED) if len(cell) > 10]
    if not long or _CREDENTIAL.search(text := "\n".join(long)):
        return bool(long)
    if column.share(lambda cell: _CARD.fullmatch(cell) and _passes_luhn(cell)) > 0.6:
        return not _has("barcode|ean|serial|imei|sku")(words)
    if any(_passes_luhn(card) and card not in long for card in _CARD.findall(text)):
        return True
    is_shaped = column.share(lambda cell: _DIGEST(cell) or _OFFICIAL(cell) or _SOCIAL_SECURITY(cell)) > 0.8
    return is_shaped and not _IDENTIFIER(words)


def is_own_figure(column: Column, sheet: Sheet) -> bool:
    """A cost is what the customer pays unless the table has a price too, and an advertised job's pay is public."""
    words, headers = column.words, _headers(sheet)
    if _FIGURE(words):
        return not (column.is_flag and words in ("private", "internal", "paid"))
    if _PAY(words):
        return not any(map(_has("job|vacancy|opening|career"), _nouns(sheet)))
    if _COST(words):
        return any(_PRICE(header) and not _FIGURE(header) for header in headers)
    if words.startswith("vendor"):  # In a web shop's export, which has handles, it is the brand.
        return "handle" not in headers and column.header != sheet.columns[0] and any(map(_PRICE, headers))
    if _has("code")(words) and any(map(_REDEEMED, [words, *_nouns(sheet)])):  # Whoever knows one can spend it.
        return True
    if _RATE(words) and any(map(_has("staff|employee|crew|team|rota"), _nouns(sheet))):
        return True
    return any(map(_NOT_FOR_CUSTOMERS.search, column.sample(_SEARCHED)))


def is_personal(column: Column, sheet: Sheet) -> bool:
    """Of a table that visitors may see: who bought a row, or how to reach one of the staff at home."""
    words = column.words
    if _is_party(column) or ((_THIRD_PARTY(words) or _PERSONAL(words)) and not column.is_flag):
        return True
    if any(map(_DIARY, _nouns(sheet))) and not _AT_WORK(words):
        has_people = any(_NAME(header) or _BARE_PARTY(header) or _PARTY_COLUMN(header) for header in _headers(sheet))
        is_note = has_people and _has("notes?|comments?|reason")(words)
        return bool(is_note or column.is_contact or (_NAME(words) and column.names_people))
    if _AT_WORK(words) or not column.is_contact or not _is_staff(sheet):
        return False
    is_home = _has("address|post ?code|zip|mobile|cell")(words) and not column.emails
    return bool(is_home) or column.has_free_mail or column.share(_MOBILE) > 0.3


def is_called_private(name: str) -> bool:
    noun = _noun(name)
    return bool(_PRIVATE_TABLE(noun)) and not _STAFF(noun)


def is_called_internal(name: str) -> bool:
    """The books of a business, or a program's own table."""
    return bool(_OWN_BOOKS(_noun(name)) or _PROGRAMS_OWN(_noun(name)))


def is_called_confidential(header: str) -> bool:
    """Of a column whose cells and neighbours are not known."""
    words = " ".join(words_of(header))
    return any(is_called(words) for is_called in (_SECRET, _FIGURE, _PAY, _COST, _PARTY_COLUMN, _PERSONAL))


def holds_private_people(sheet: Sheet, unread: Collection[str]) -> bool:
    """Whether its rows are people or their dealings, whatever it is called. `unread` columns count for nothing."""
    columns = [Column(header, cells) for header, cells in sheet.cells.items() if header not in unread]
    if any(map(_ON_OFFER, _nouns(sheet))):  # A class may be its pupils, and rentals who took them.
        is_named = any(_NAME_PART(c.words) or (_NAME(c.words) and c.share(_is_person) > 0.5) for c in columns)
        return is_named and any(column.is_contact for column in columns)
    if any(_is_party(column) and column.cells.filled > 0.7 * len(sheet) for column in columns):
        return not any(map(_STAFF, _nouns(sheet)))
    if _is_staff(sheet):
        return False
    if any(map(_DIARY, _nouns(sheet))):  # Its free slots may be public, without the details of those who booked.
        columns = [column for column in columns if column.cells.filled > 0.7 * len(sheet)]
    columns = [column for column in columns if not (_is_party(column) or _THIRD_PARTY(column.words))]
    is_directory = any(_OF_A_PLACE(column.words) or _ON_OFFER(column.words) for column in columns[:1]) or (
        any(_OF_A_PLACE(column.words) for column in columns) and not any(c.names_people for c in columns[:2])
    )
    if is_directory:
        return False
    if any(column.has_own_emails for column in columns):
        return True
    has_details = any(c.is_contact or _PERSONAL(c.words) or _DEALINGS(c.words) for c in columns)
    named = [c for c in columns if not c.words.startswith(("contact", "manager")) or c is columns[0]]
    return has_details and any(column.names_people for column in named)


def _noun(name: str) -> str:
    """ "Orders Jan" and "customers_old" are orders and customers."""
    when = _any(r"old all active past pending archived? dump report jan\w* feb\w* march april may june july aug\w*")
    words = re.sub(rf"\b(?:{when}|(?:sep|oct|nov|dec)(?:t?ember|ober)?|q|tbl)\b", " ", " ".join(words_of(name)))
    return singular(noun_of(words))


def _nouns(sheet: Sheet) -> list[str]:
    return [_noun(name) for name in (sheet.name, sheet.other_name) if name]


def _headers(sheet: Sheet) -> list[str]:
    return [" ".join(words_of(header)) for header in sheet.columns]


def _is_staff(sheet: Sheet) -> bool:
    """A role beside a password is an account's, beside a company a contact's, and a stylist beside a name is booked."""
    nouns, headers = _nouns(sheet), _headers(sheet)
    if any(map(_STAFF, nouns)):
        return True
    if any(_SECRET(header) or _DEALINGS(header) or header in ("company", "employer", "cv") for header in headers):
        return False
    if any(_ON_OFFER(noun) or _OUTSIDERS(noun) or _DIARY(noun) for noun in nouns):
        return False
    return any(map(_OF_A_POST, headers)) or (any(map(_STAFF, headers[:1])) and not any(map(_NAME, headers)))


def _is_party(column: Column) -> bool:
    return bool(_PARTY_COLUMN(column.words) or (_BARE_PARTY(column.words) and column.is_text))


def _is_person(cell: str) -> bool:
    found = _PERSON.fullmatch(cell)
    return bool(found and (found[1] or found[2].lower() in _GIVEN_NAMES)) and not re.search("['’]s\\b", cell)


def _names_secrets(cells: Cells) -> bool:
    """As the names in a table of settings do: smtp_password."""
    names = (cell for cell in cells.distinct[1:_SAMPLED] if len(cell) < 50)
    return any(_SECRET(words := " ".join(words_of(name))) or words.endswith(" secret") for name in names)


def _passes_luhn(number: str) -> bool:
    digits = [int(digit) for digit in reversed(number) if digit.isdecimal()]
    return (sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])) % 10 == 0
