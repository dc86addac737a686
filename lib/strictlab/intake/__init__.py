"""Pasted text and files, read into schemas, replies and log records."""
