"""The four gates: syntax, schema, business rules and authorization."""
