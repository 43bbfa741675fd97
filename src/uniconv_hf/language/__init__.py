"""The closed grammars of English: words, numbers, units, dates and times."""
