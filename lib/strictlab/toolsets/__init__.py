"""Tools that are sent together: read as one set, checked as one, and adapted as one."""
