"""The parser's training data: messages with their programs, from public corpora, phrasings and sampled questions."""
