import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import strictlab as sl
from strictlab.ui import workers


def test_a_job_past_its_deadline_is_ended_while_the_others_go_on():
    with ThreadPoolExecutor() as threads:
        stuck = threads.submit(workers.execute, time.sleep, 600)
        assert [workers.execute(abs, -n) for n in range(20)] == list(range(20))
        with pytest.raises(sl.InputError, match="5 seconds"):
            stuck.result()
    assert workers.execute(abs, -1) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the memory cap")
def test_a_job_is_held_to_its_memory():
    with pytest.raises(sl.InputError, match="500 MB"):
        workers.execute(bytearray, 600_000_000)


def test_a_fault_in_a_job_shows_no_traceback():
    with pytest.raises(sl.InputError, match="fault in Strictlab"):
        workers.execute(int, "x")


def test_a_pool_that_has_stopped_is_replaced():
    workers._pool().stop()
    assert workers.execute(abs, -1) == 1
