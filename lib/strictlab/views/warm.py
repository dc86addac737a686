"""Imported once by the process that the workers are forked from, so that each of them starts warm."""

import gc
import os
from importlib import import_module
from multiprocessing import spawn

# Each BLAS thread reserves memory that would count against a job's cap.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
for _name in (
    "views.vendors",
    "views.decode",
    "views.versions",
    "intake.yaml",
    "schema.faults",
):
    import_module(f"strictlab.{_name}")
import_module("strictlab.decoding.vocabulary").embedded()
gc.freeze()
# A new worker would otherwise run its parent's __main__ again, and Streamlit puts a page's script there.
vars(spawn).update(_fixup_main_from_path=lambda path: None, _fixup_main_from_name=lambda name: None)
