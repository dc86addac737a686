"""The rule language: a small part of Python's syntax, interpreted over JSON data and never run by `eval`."""
