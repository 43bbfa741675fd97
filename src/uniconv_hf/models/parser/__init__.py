"""The parser: the reader, with layers that link a message to its tables and write a program. See docs/parser.md."""
