"""JSON Schema itself: drafts, references, validation, and the shapes that a schema describes."""
