import pytest
import sacrebleu

from uniconv_hf.metrics.bleu import bleu, count_ngrams, distinct_trigrams, mean_length, surface


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("There are [choice] [type] -s in the [area] .", "there are COUNT TYPE in the AREA."),
        ("[pricerange] -ly priced [type]s , 4-star", "PRICE priced TYPE, 4-star"),
        ("[departure] [destination] [leaveat] [duration] [ref]", "PLACE PLACE TIME TIME REFERENCE"),
    ],
)
def test_surface(reply, expected):
    assert surface(reply) == expected


def test_summed_counts_give_sacrebleus_corpus_score():
    replies = ["the train leaves at noon today", "have a good day"]
    references = ["the train leaves at ten today", "have a very good day now"]
    parts = [count_ngrams([reply], [true]) for reply, true in zip(replies, references, strict=True)]
    total = [sum(column) for column in zip(*parts, strict=True)]
    assert bleu(total) == pytest.approx(sacrebleu.corpus_bleu(replies, [references]).score)


def test_length_and_variety_count_words_without_punctuation():
    replies = ["it is in the [area] .", "It is in!"]
    assert (mean_length(replies), distinct_trigrams(replies)) == (4, 3)
