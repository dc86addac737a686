import asyncio
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import pytest

import strictlab as sl
from benchmarks.load import session
from strictlab import limits
from strictlab.workers.keeper import START_METHOD
from strictlab.workers.pool import LOW_PRIORITY, QUICK_SECONDS, OverLimit, Pool, Unfinished, limits_for
from strictlab.workers.seats import PROGRESS_SECONDS, Seats
from tests.driving import PATIENCE, server, wait_until
from tests.endless import ENDLESS, limit_time, serving, spin

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the memory cap")


@pytest.fixture(scope="module", params=sorted({START_METHOD, "spawn"}))
def pool(request):
    """Windows and macOS spawn their workers, so that way is tested everywhere."""
    opened = Pool(2, request.param)
    yield opened
    opened.stop()


@pytest.fixture(autouse=True)
def no_deadline(monkeypatch):
    limit_time(PATIENCE, monkeypatch.setattr)


@pytest.fixture
def journal(tmp_path):
    (tmp_path / "journal").touch()
    return tmp_path / "journal"


def spinner(journal):
    return psutil.Process(int(wait_until(journal.read_text)))


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    return True


def kill(*processes):
    for process in processes:
        process.kill()
    wait_until(lambda: all(map(has_ended, processes)))


def report_and_spin(report):
    report(0.5)
    spin()


def work_until(path, journal):
    with journal.open("a") as file:
        file.write(f"{os.getpid()}\n")
    while not path.exists():
        pass
    return os.getpid()


def report_until(path, report):
    """Takes almost no processor time, like a job that a busy machine keeps waiting."""
    report(0.5)
    wait_until(path.exists)


def started(journal):
    return [int(pid) for pid in journal.read_text().split()]


def threads_after_statistics():
    was_loaded = "scipy.stats" in sys.modules
    import scipy.stats

    scipy.stats.fisher_exact([[1, 2], [3, 4]])
    return was_loaded, psutil.Process().num_threads()


def test_a_job_past_its_deadline_is_ended(pool, monkeypatch):
    worker = psutil.Process(pool.execute(os.getpid))
    limit_time(0, monkeypatch.setattr)
    with pytest.raises(OverLimit, match="limit of 0 seconds"):
        pool.execute(spin)
    limit_time(PATIENCE, monkeypatch.setattr)
    wait_until(lambda: has_ended(worker))
    assert pool.execute(abs, -1) == 1


def test_limits_grow_with_the_text(monkeypatch):
    monkeypatch.undo()
    amounts = [[each.amount for each in limits_for((("x" * size,), 1))] for size in (0, limits.MB, 9 * limits.MB)]
    assert amounts == [["5 seconds", "500 MB"], ["15 seconds", "512 MB"], ["60 seconds", "608 MB"]]


def test_others_go_on_beside_a_stuck_job_and_a_kill_is_not_blamed_on_memory(pool, journal):
    with ThreadPoolExecutor() as threads:
        stuck = threads.submit(pool.execute, spin, journal)
        worker = spinner(journal)
        answers = list(threads.map(lambda n: pool.execute(abs, -n), range(20)))
        kill(worker)
    assert answers == list(range(20))
    assert type(stuck.exception()) is Unfinished
    assert "stopped before it had an answer" in str(stuck.exception())


def test_long_jobs_give_way_to_a_quick_one_and_still_get_their_answers(journal, tmp_path, monkeypatch):
    pool, go, moves, move_to_long = Pool(1), tmp_path / "go", [], Seats.move_to_long

    # A job may give way while its worker is still importing it, so the journal cannot count these.
    def noting(seats, seat):
        moves.append(move_to_long(seats, seat))
        return moves[-1]

    monkeypatch.setattr(Seats, "move_to_long", noting)
    with ThreadPoolExecutor(4) as threads:
        try:
            long_jobs = [threads.submit(pool.execute, work_until, go, journal) for _ in range(3)]
            wait_until(lambda: moves.count(False) == 2)
            assert pool.execute(abs, -1) == 1
            assert not any(job.done() for job in long_jobs)
            go.touch()
            answers = {job.result() for job in long_jobs}
        finally:
            pool.stop()
    assert answers <= set(started(journal))


def test_a_job_that_is_only_kept_waiting_is_not_a_long_one(pool, tmp_path, monkeypatch):
    moves, looks, go = [], [], tmp_path / "go"
    # Importing this module is work, so the worker does that first.
    pool.execute(report_until, tmp_path, on_progress=lambda share: None)
    monkeypatch.setattr(Seats, "move_to_long", lambda seats, seat: moves.append(seat) or True)

    def look(share):
        looks.append(share)
        if looks.count(0.5) * PROGRESS_SECONDS > 2 * QUICK_SECONDS:
            go.touch()

    pool.execute(report_until, go, on_progress=look)
    assert moves == []


@pytest.mark.skipif(sys.platform == "win32", reason="priorities are lowered only on POSIX")
def test_a_long_job_has_a_low_priority_beside_another_job_and_no_later_job_inherits_it(pool, journal, tmp_path):
    long_go, quick_go = tmp_path / "long", tmp_path / "quick"
    with ThreadPoolExecutor() as threads:
        long_job = threads.submit(pool.execute, work_until, long_go, journal)
        worker = spinner(journal)
        wait_until(lambda: worker.cpu_times().user > 3 * QUICK_SECONDS)
        alone = worker.nice()
        threads.submit(pool.execute, report_until, quick_go, on_progress=lambda share: None)
        wait_until(lambda: worker.nice() == LOW_PRIORITY)
        long_go.touch()
        quick_go.touch()
    assert (alone, long_job.result()) == (psutil.Process().nice(), worker.pid)
    wait_until(lambda: has_ended(worker))


@linux_only
def test_scipy_is_loaded_before_any_job_and_starts_no_threads(pool):
    assert pool.execute(threads_after_statistics) == (True, 1)


def test_the_death_of_idle_processes_fails_no_job(pool):
    keeper = psutil.Process(pool.execute(os.getppid))
    kill(psutil.Process(pool.execute(os.getpid)))
    assert pool.execute(os.getppid) == keeper.pid
    orphans = keeper.children()
    kill(keeper)
    assert pool.execute(os.getppid) != keeper.pid
    wait_until(lambda: all(map(has_ended, orphans)))


def test_progress_is_passed_on_and_its_listener_can_end_the_job(pool):
    def give_up(share):
        if share == 0.5:
            raise KeyboardInterrupt

    worker = psutil.Process(pool.execute(os.getpid))
    with pytest.raises(KeyboardInterrupt):
        pool.execute(report_and_spin, on_progress=give_up)
    wait_until(lambda: has_ended(worker))


@linux_only
@pytest.mark.parametrize("job", [(bytearray, 600_000_000), (os.abort,)], ids=["python", "native"])
def test_a_job_is_held_to_its_memory(pool, job):
    with pytest.raises(OverLimit, match="500 MB"):
        pool.execute(*job)


@pytest.mark.parametrize("job", [(int, "x"), (memoryview, b"cannot be sent back")])
def test_a_fault_in_a_job_shows_no_traceback(pool, job):
    with pytest.raises(sl.InputError, match="fault in Strictlab"):
        pool.execute(*job)


@pytest.mark.parametrize("keeper_is_dead", [False, True])
def test_a_stop_ends_a_busy_worker_and_takes_no_more_jobs(journal, keeper_is_dead):
    pool = Pool(2)
    keeper = psutil.Process(pool.execute(os.getppid))
    family = [keeper, *keeper.children()]
    with ThreadPoolExecutor() as threads:
        stuck = threads.submit(pool.execute, spin, journal)
        spinner(journal)
        if keeper_is_dead:
            kill(keeper)
        pool.stop()
    assert type(stuck.exception()) is Unfinished
    wait_until(lambda: all(map(has_ended, family)))
    with pytest.raises(Unfinished, match="stopping"):
        pool.execute(int)


@pytest.mark.skipif(sys.platform == "win32", reason="these are POSIX signals")
@pytest.mark.parametrize("is_busy", [False, True], ids=["idle", "busy"])
@pytest.mark.parametrize("name", ["SIGTERM", "SIGINT", "SIGKILL"])
def test_no_process_outlives_the_server(name, is_busy, journal):
    async def stop_during_a_visit(url, process):
        async with session(url, "gates") as tab:
            if is_busy:
                await tab.send([("output", f"{ENDLESS}{journal}")])
                spinner(journal)
            family = psutil.Process(process.pid).children(recursive=True)
            process.send_signal(signal.Signals[name])
            return family

    with server(serving(job_seconds=10 * PATIENCE), stderr=subprocess.PIPE) as (url, process):
        family = asyncio.run(stop_during_a_visit(url, process))
        try:
            wait_until(lambda: all(map(has_ended, family)))
        finally:
            kill(*[each for each in family if not has_ended(each)])
        complaints = process.communicate()[1].decode()
    assert len(family) > 1
    assert [word for word in ("Traceback", "leaked", "Warning") if word in complaints] == []
