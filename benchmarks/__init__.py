"""Benchmarks. Each prints Strictlab beside a baseline measured in the same run."""
