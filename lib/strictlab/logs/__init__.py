"""A whole log through the gates: its figures, groups, trends and exports."""
