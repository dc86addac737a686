"""`strictlab serve`."""

import os
import sys
from argparse import Namespace
from pathlib import Path

from streamlit.web import cli

from strictlab import limits
from strictlab.cli.terminal import FINE, say
from strictlab.paths import APP_ROOT
from strictlab.workers.model_queue import MODEL_VARIABLE, model_queue
from strictlab.workshop.samples import OWN_SAMPLES, samples


def run(arguments: Namespace) -> int:
    if arguments.samples:
        os.environ[OWN_SAMPLES] = str(Path(arguments.samples).resolve())
    # A bad sample or model is named here, and not in front of the room.
    samples()
    if arguments.model:
        os.environ[MODEL_VARIABLE] = arguments.model
        say(f"Loading {arguments.model}.", sys.stderr)
    model_queue()
    options = {
        "server.address": arguments.host,
        "server.port": arguments.port,
        "server.maxUploadSize": 2 * limits.LOG_SIZE.maximum // limits.MB,
    }
    flags = [f"--{name}={value}" for name, value in options.items()]
    cli.main(["run", str(APP_ROOT / "app.py"), *flags], prog_name="streamlit")
    return FINE
