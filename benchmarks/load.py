"""A room on loopback: 30 visitors type, while one more has eight tabs of jobs that never end.

A visitor sends a burst of edits, each a typing pause after the last one's result, and then rests.
The sessions speak Streamlit's own WebSocket protocol. Thirty browsers would measure this machine instead.
"""

import asyncio
import contextlib
import json
import random
import time

import psutil
import websockets
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from benchmarks import inputs
from benchmarks.timing import percentile
from strictlab import limits
from tests.driving import server
from tests.endless import ENDLESS, serving

VISITORS, ENDLESS_TABS, DURATION = 30, 8, 60
EDITS_IN_A_BURST = (3, 6)
# In seconds. The editor sends after 0.3 without a key, and typing a word comes before that.
TYPING_PAUSE, REST = (0.3, 1.0), (3, 8)
REFUND = (inputs.REFUND / "schema.json").read_text()
EDITS = [
    ("", "schema", lambda marker: REFUND.replace('"note"', f'"{marker}"')),
    ("decode", "intent", lambda marker: f'{{"order_id": "A-17", "action": "{marker}"}}'),
    ("gates", "output", lambda marker: f'{{"order_id": "A-17", "action": "{marker}", "amount": 40}}'),
    ("versions", "next_schema", lambda marker: REFUND.replace('"ask"', f'"{marker}"')),
]


class Session:
    def __init__(self, socket, page):
        self.socket, self.page, self.bridge, self.edits = socket, page, "", 0

    async def send(self, edits):
        """As the bridge in a browser would."""
        message = BackMsg()
        message.rerun_script.page_name = self.page
        for name, text in edits:
            self.edits += 1
            edit = {"name": name, "text": text, "replaces": False, "number": self.edits}
            message.rerun_script.widget_states.widgets.add(id=self.bridge, json_value="{}")
            message.rerun_script.widget_states.widgets.add(
                id=f"$$STREAMLIT_INTERNAL_KEY_{self.bridge}__events",
                json_trigger_value=json.dumps([{"event": "edited", "value": [edit]}]),
            )
        await self.socket.send(message.SerializeToString())

    async def run(self, edits=()):
        """Run the page with these edits, and return the HTML that it showed."""
        await self.send(edits)
        shown = []
        while (reply := ForwardMsg.FromString(await self.socket.recv())).WhichOneof("type") != "script_finished":
            element = reply.delta.new_element
            if element.bidi_component.component_name == "bridge":
                self.bridge = element.bidi_component.id
            shown.append(element.html.body)
        return "".join(shown)


@contextlib.asynccontextmanager
async def session(url, page):
    address = url.replace("http", "ws") + "/_stcore/stream"
    async with websockets.connect(address, max_size=None, max_queue=None, proxy=None) as socket:
        opened = Session(socket, page)
        await opened.run()
        # A browser's bridge asks for a second run, which draws the rest of the page.
        await opened.run()
        yield opened


async def visitor(url, number, end, times, errors):
    page, name, text_with = EDITS[number % len(EDITS)]
    chance = random.Random(number)
    await asyncio.sleep(chance.uniform(0, max(REST)))
    async with session(url, page) as tab:
        while time.monotonic() < end:
            for _ in range(chance.randint(*EDITS_IN_A_BURST)):
                marker, started = f"marker{number}x{len(times)}", time.monotonic()
                if marker not in await tab.run([(name, text_with(marker))]):
                    errors.append(marker)
                times.append(time.monotonic() - started)
                await asyncio.sleep(chance.uniform(*TYPING_PAUSE))
            await asyncio.sleep(chance.uniform(*REST))


async def nuisance(url, end):
    """Returns whether a limit ended each job."""
    ended = []
    async with session(url, "gates") as tab:
        while time.monotonic() < end:
            ended.append("The job was ended" in await tab.run([("output", ENDLESS + " " * len(ended))]))
    return ended


async def peak_memory(process, end):
    """Proportional set size, which counts the pages that forked workers share once."""
    peak = 0
    while time.monotonic() < end:
        with contextlib.suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(each.memory_full_info().pss for each in family))
        await asyncio.sleep(1)
    return peak


async def main(url, process):
    for page, _, _ in EDITS:
        async with session(url, page):
            pass
    end, times, errors = time.monotonic() + DURATION, [], []
    room = [visitor(url, number, end, times, errors) for number in range(VISITORS)]
    tabs = asyncio.gather(*(nuisance(url, end) for _ in range(ENDLESS_TABS)))
    peak, by_tab, *_ = await asyncio.gather(peak_memory(psutil.Process(process.pid), end), tabs, *room)
    ended = [each for tab in by_tab for each in tab]
    print(
        f"{len(times)} edits by {VISITORS} visitors: median {1000 * percentile(times, 0.5):.0f} ms, "
        f"p95 {1000 * percentile(times, 0.95):.0f} ms, slowest {1000 * max(times):.0f} ms, "
        f"{len(errors)} errors, peak {peak / 1e6:.0f} MB. "
        f"A limit ended {sum(ended)} of the {len(ended)} endless jobs in {ENDLESS_TABS} tabs."
    )


if __name__ == "__main__":
    with server(serving(limits.JOB_TIME.maximum)) as (address, started_process):
        asyncio.run(main(address, started_process))
