"""Simulated constrained decoding: a vocabulary, grammar masks, a model and the trace of a run."""
