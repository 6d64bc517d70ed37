from concurrent.futures import ThreadPoolExecutor
from threading import Barrier
from time import sleep

from driftglass.pools.quarantine import Quarantine


def test_suspects_run_one_at_a_time_after_the_others_and_the_most_urgent_first():
    quarantine, log, deadlines = Quarantine(), [], [5, 2, 4, 1, 3]
    inside = Barrier(len(deadlines) + 1)

    def suspect(deadline):
        with quarantine.together():
            inside.wait()
            with quarantine.alone(deadline):
                log.append(deadline)
                sleep(0.01)
                log.append(deadline)

    with ThreadPoolExecutor(len(deadlines)) as pool, quarantine.together():
        pool.map(suspect, deadlines)
        inside.wait()
        sleep(0.05)
        log.append("ordinary")
    assert log == ["ordinary", 1, 1, 2, 2, 3, 3, 4, 4, 5, 5]
