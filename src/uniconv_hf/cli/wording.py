"""`uniconv wording`"""


def wording() -> None:
    """Print the greeting and every plain sentence, as a file to edit and give as --wording."""
    from uniconv_hf.respond.phrasebook import SENTENCES

    print(SENTENCES.read_text(encoding="utf-8"), end="")
