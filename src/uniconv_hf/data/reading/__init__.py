"""The reader's training data: labelled phrasings, public corpora, and sentences composed over invented tables."""
