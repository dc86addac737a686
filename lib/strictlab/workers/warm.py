"""What a worker loads before its first job."""

import gc
from importlib import import_module

_MODULES = ("views.vendors", "views.real", "views.gates", "views.versions", "intake.yaml", "schema.faults")


def warm_up() -> None:
    for name in _MODULES:
        import_module(f"strictlab.{name}")
    # The library loads this late, but a log with groups needs it, and no visitor should wait for it.
    import_module("scipy.stats")
    import_module("strictlab.decoding.vocabulary").embedded()
    # A collection would write to every object, and forked workers would stop sharing their pages.
    gc.freeze()
    # A job makes many objects and keeps nearly all, so the default of 700 has it search them over and over.
    gc.set_threshold(50_000)
