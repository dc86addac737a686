"""`strictlab serve`."""

from argparse import Namespace

from streamlit.web import cli

from strictlab import limits
from strictlab.cli.terminal import FINE
from strictlab.paths import APP_ROOT


def run(arguments: Namespace) -> int:
    options = {
        "server.address": arguments.host,
        "server.port": arguments.port,
        "server.maxUploadSize": 2 * limits.LOG_SIZE.maximum // limits.MB,
    }
    flags = [f"--{name}={value}" for name, value in options.items()]
    cli.main(["run", str(APP_ROOT / "app.py"), *flags], prog_name="streamlit")
    return FINE
