"""Wall time per warm call."""

import itertools
import statistics
import time
import timeit
from collections.abc import Callable

from .turns import turn

BATCHES = 7
BATCH_SECONDS = 0.02
SLOW_SECONDS = 0.05  # a call that takes longer is timed three times, singly

# Does the work that many times, waits for it, and returns the seconds taken.
Batch = Callable[[int], float]


def batch_of(call: Callable[[], object], wait: Callable[[object], object]) -> Batch:
    """`wait` takes the last call's result."""

    def batch(count: int) -> float:
        start = time.perf_counter()
        for _ in range(count - 1):
            call()
        wait(call())
        return time.perf_counter() - start

    return batch


def batch_of_statement(
    statement: str, names: dict[str, object], wait: Callable[[object], object]
) -> Batch:
    """For work so small that a function around it would count. The statement is an expression."""
    timer = timeit.Timer(
        statement, "; ".join(f"{n} = names[{n!r}]" for n in names), globals={"names": names}
    )

    def batch(count: int) -> float:
        seconds = timer.timeit(count - 1)
        return seconds + batch_of(lambda: eval(code, {}, names), wait)(1)

    code = compile(statement, "statement", "eval")
    return batch


def wait_for_idle_threads() -> None:
    """OpenBLAS's threads spin for a while after a call, and would take cores from the next."""
    for _ in range(50):
        used = time.process_time()
        time.sleep(BATCH_SECONDS)
        if time.process_time() - used < BATCH_SECONDS / 4:
            return


def _count(batch: Batch) -> int:
    """The calls that take about BATCH_SECONDS."""
    count = 2
    while (seconds := batch(count)) < BATCH_SECONDS / 4:
        count *= 4
    return max(2, round(count * BATCH_SECONDS / seconds))


def measure(*batches: Batch) -> list[float]:
    """Each one's median seconds per call. They alternate, so that drift touches all alike."""
    for batch in batches:
        batch(2)
    with turn():
        if len(batches) == 1:
            slow = list(itertools.takewhile(SLOW_SECONDS.__lt__, map(batches[0], [1] * 3)))
            if len(slow) == 3:
                return [statistics.median(slow)]
        counts = [_count(batch) for batch in batches]
        rounds = [[b(n) / n for b, n in zip(batches, counts, strict=True)] for _ in range(BATCHES)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]
