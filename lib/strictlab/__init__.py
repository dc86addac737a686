"""Send an adapted schema, judge with the original."""

import lazy_loader

# The names are in __init__.pyi. Each loads on first use, so a check does not wait for NumPy or the grammar engine.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
