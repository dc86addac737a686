"""Findings: what a target refuses or leaves unenforced, and advice on design."""
