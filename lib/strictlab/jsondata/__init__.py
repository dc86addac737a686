"""JSON as data and as text: exact values, pointers, strict parsing and positions."""
