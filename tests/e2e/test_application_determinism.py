"""What an application observes of time, entropy and its own identity."""

import errno
import signal

import pytest

from probes import build_probe, read_probe_log

pytestmark = pytest.mark.unsanitized  # the preloaded library is never built with sanitizers

WAIT_MS = 1000000  # of each wait in waits.c, and far beyond the case's timeout


@pytest.fixture(scope="module")
def waits(tmp_path_factory):
    return build_probe("determinism/waits.c", tmp_path_factory.mktemp("waits"), ["glfw", "GL"])


@pytest.fixture(scope="module")
def values(tmp_path_factory):
    return build_probe("determinism/values.c", tmp_path_factory.mktemp("values"), ["glfw", "GL"])


def measure_waits(project, program, scenario, **keywords):
    """Each wait's virtual milliseconds and result, by name."""
    rows = map(str.split, read_probe_log(project, program, scenario, **keywords))
    return {name: (int(duration), int(result)) for name, duration, result in rows}


def read_values(project, program, scenario, **keywords):
    return dict(map(str.split, read_probe_log(project, program, scenario, **keywords)))


def test_every_clock_starts_at_a_fixed_time_and_advances_by_sleeps_alone(project, values):
    start_ms = {"wall": 2051265600000, "uptime": 1000000, "cpu": 0}
    clocks = read_values(project, values, "clocks")
    assert len(clocks) == 15
    assert clocks == {name: str(start_ms[name.partition("_")[0]] + 2000) for name in clocks}


def test_timeouts_advance_the_clock_and_take_no_real_time(project, waits):
    results = {
        0: "sleep usleep nanosleep thrd_sleep clock_nanosleep SYS_nanosleep poll ppoll select "
           "pselect epoll_wait",
        -errno.EAGAIN: "sigtimedwait",
        -errno.ETIMEDOUT: "sem_timedwait futex futex_bitset",
        errno.ETIMEDOUT: "cond_timedwait cond_clockwait mutex_timedlock timedjoin",
    }
    assert measure_waits(project, waits, "timeouts") == {
        name: (WAIT_MS, result) for result, names in results.items() for name in names.split()}


def test_a_timed_wait_does_not_expire_while_a_thread_or_child_is_working(project, waits):
    assert measure_waits(project, waits, "notifications") == {
        "semaphore": (7, 0), "condition": (7, 0), "pipe": (7, 1), "child": (7, 1)}


def test_timers_expire_on_the_virtual_clock(project, waits):
    assert measure_waits(project, waits, "timers") == {
        "timerfd": (WAIT_MS, 1), "timerfd_overrun": (0, 3), "alarm": (WAIT_MS, 5),
        "setitimer": (WAIT_MS, -errno.EINTR), "timer_settime": (WAIT_MS, -errno.EINTR),
        "signal_count": (0, 3)}


def test_a_loop_that_spins_on_the_clock_ends(project, waits):
    assert measure_waits(project, waits, "spin") == {"spin": (1000, 0)}


def test_a_worker_thread_keeps_pace_with_frames_and_does_not_move_the_clock(project, waits):
    assert measure_waits(project, waits, "worker") == {
        "ticks": (100, 10), "ticks_while_locked": (100, 10)}


def test_a_thread_that_never_blocks_does_not_stop_the_frames(project, waits):
    assert measure_waits(project, waits, "busy_worker") == {"frames": (100, 0)}


def test_a_wrapper_script_shares_the_clock(project, values):
    script = 'sleep 500 && timeout 100 "$@"'
    clocks = read_values(project, values, "clocks", wrapper=["sh", "-c", script, "sh"])
    assert clocks["uptime_monotonic"] == "1502000"


def test_entropy_depends_on_the_seed_alone(project, values):
    cache = ["--env", f"MESA_SHADER_CACHE_DIR={project.root / 'shader cache'}"]
    cold, warm = (read_values(project, values, "entropy", options=cache) for _ in range(2))
    other = read_values(project, values, "entropy", seed=2)
    assert len(cold) == 11 and cold == warm
    assert [name for name in cold if cold[name] == other[name]] == []


def test_the_cpp_library_has_the_virtual_clock_and_fixed_entropy(project, tmp_path):
    program = build_probe("determinism/library.cpp", tmp_path, ["glfw", "GL"])
    first, second, other = (read_values(project, program, "library", seed=seed)
                            for seed in [1, 1, 2])
    assert first == second and first["uptime"] == "3000"
    assert [name for name in first if first[name] != other[name]] == ["random_device", "ifstream"]


def test_the_process_id_is_fixed_and_remains_usable(project, values):
    for _ in range(2):  # the second launch finds the first one's temporary file
        assert read_values(project, values, "identity") == {
            "getpid": "7310000", "SYS_getpid": "7310000", "gettid": "7310000", "signal_count": "1",
            "child_signal": str(signal.SIGTERM.value), "command": values.name[:15], "has_file": "1",
            "has_unique_file": "1", "gethostname": "localhost", "uname": "localhost"}


def test_a_shell_keeps_its_real_process_id(project, values):
    script = 'cut -d " " -f 4 /proc/self/stat >parent && test "$(cat parent)" = $$ && exec "$@"'
    identity = read_values(project, values, "identity", wrapper=["sh", "-c", script, "sh"])
    assert identity["getpid"] == "7310000"
