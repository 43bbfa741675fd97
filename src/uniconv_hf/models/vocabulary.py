"""The three vocabularies: source tokens, value words and reply words. All come from the training split alone."""

from collections import Counter
from collections.abc import Container, Iterable, Sequence

from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers

from uniconv_hf.dialogue import DONTCARE, Dialogue, flatten
from uniconv_hf.language.text import CLOCK, split_template, split_words, value_keys, word_key
from uniconv_hf.models.batch import UNKNOWN
from uniconv_hf.schema import COUNT, Schema

SOURCE_SPECIALS = ("[PAD]", "[UNK]", "[CLS]", "[SEP]")
_WORD = r"\d{1,2}:\d\d(?!\d)|[\p{L}\p{N}\x{307}]+(?:['’][\p{L}\p{N}\x{307}]+)*|\S"
"""The words of `split_words`, for the regular expressions of `tokenizers`. U+0307 is the dot that lowering İ leaves."""


class Vocabulary:
    def __init__(self, words: Sequence[str]) -> None:
        self.words = list(words)
        self.ids = {word: number for number, word in enumerate(self.words)}

    def __len__(self) -> int:
        return len(self.words)

    def extended(self, other: "Vocabulary") -> "Vocabulary":
        """These words in their places, then the other's new ones."""
        return Vocabulary(list(self.ids | other.ids))

    def without(self, withheld: Container[str]) -> "Vocabulary":
        """Special tokens and placeholders stay."""
        return Vocabulary([word for word in self.words if word[0] in "<[" or word_key(word) not in withheld])

    def encode(self, words: Iterable[str]) -> list[int]:
        return [self.ids.get(word, UNKNOWN) for word in words]


def _frequent(counts: Counter[str], min_count: int) -> list[str]:
    return sorted(word for word, count in counts.items() if count >= min_count)


def name_texts(schema: Schema) -> tuple[list[str], list[str], list[str]]:
    """The words that stand for the domains, slots and acts."""
    labels = {slot: schema.label(domain, slot) for domain, slot in reversed(schema.pairs)}
    return (
        list(schema.domains),
        [labels[slot] for slot in schema.slot_names],
        [a.replace("-", " ") for a in schema.acts],
    )


def slot_token(slot: str) -> str:
    return f"<slot {slot}>"


def word_tokenizer(
    dialogues: Sequence[Dialogue],
    schema: Schema,
    min_count: int,
    withheld: Container[str] = (),
    reserved: Sequence[str] = (),
) -> Tokenizer:
    """A word-level tokenizer, for a model without a pretrained encoder. `reserved` words follow [PAD] and [UNK]."""
    texts = (text for dialogue in dialogues for turn in dialogue.turns for text in (turn.user, turn.system or ""))
    counts = Counter(word.text.lower() for text in texts for word in split_words(text))
    closed = [value for pair in schema.pairs for value in schema.slot(*pair).values]
    always = [DONTCARE, *closed, *(name for names in name_texts(schema) for name in names)]
    words = [*SOURCE_SPECIALS[:2], *reserved, *SOURCE_SPECIALS[2:]]
    words += [word.text.lower() for text in always for word in split_words(text)]
    vocabulary = Vocabulary(list(dict.fromkeys([*words, *_frequent(counts, min_count)]))).without(withheld)
    tokenizer = Tokenizer(models.WordLevel(vocabulary.ids, unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.Lowercase()
    return tokenizer


def for_sentences(tokenizer: Tokenizer) -> Tokenizer:
    """The tokenizer as it is saved. The processor splits words itself, but `AutoTokenizer` is given whole sentences."""
    if tokenizer.pre_tokenizer is not None:
        return tokenizer
    splitting = Tokenizer.from_str(tokenizer.to_str())
    splitting.pre_tokenizer = pre_tokenizers.Split(Regex(_WORD), "removed", invert=True)
    return splitting


def value_vocabulary(dialogues: Sequence[Dialogue], schema: Schema, min_count: int, copies: bool) -> Vocabulary:
    """A head that copies gets no times: it must copy them, and so cannot invent one."""
    counts: Counter[str] = Counter()
    for dialogue in dialogues:
        values = {value for turn in dialogue.turns for value in flatten(turn.state).values()}
        counts.update({key for value in values for key in value_keys(value)})
    closed = [key for pair in schema.pairs for value in schema.slot(*pair).values for key in value_keys(value)]
    words = [word for word in _frequent(counts, min_count) if not (copies and CLOCK.fullmatch(word))]
    return Vocabulary(list(dict.fromkeys(["<pad>", "<unk>", "<end>", DONTCARE, *closed, *words])))


def reply_vocabulary(dialogues: Sequence[Dialogue], schema: Schema, min_count: int) -> Vocabulary:
    counts = Counter(word for d in dialogues for turn in d.turns for word in split_template(turn.template or ""))
    placeholders = [f"[{slot}]" for slot in (COUNT, *schema.slot_names)]
    words = ["<pad>", "<unk>", "<end>", "<start>", *placeholders, *_frequent(counts, min_count)]
    return Vocabulary(list(dict.fromkeys(words)))
