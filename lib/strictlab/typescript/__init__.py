"""The codec as a TypeScript module with no imports, and a program that uses it."""
