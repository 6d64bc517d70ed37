"""The scheduler and pool, over a stand-in cache in which a slot holds the prefix that made it."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from driftglass.core.memory import TAPPED_VECTORS
from driftglass.engine.fairness import REPLIES, FairQueue, Lane, Sender
from driftglass.engine.pool import BlockPool
from driftglass.engine.scheduler import Scheduler
from driftglass.engine.sequence import Sequence

BLOCK = 4


class Simulation:
    def __init__(self, capacity=64, max_batch=4, chunk=5):
        self.pool = BlockPool(capacity, BLOCK)
        self.scheduler = Scheduler(self.pool, max_batch, chunk)
        self.cache = [[None] * BLOCK for _ in self.pool.blocks]
        self.lengths, self.turns = {}, FairQueue()

    def add(self, tokens, reply=0, depth=2, salt=b"", sender=None):
        sequence = Sequence(list(tokens), depth, salt, sender=sender)
        self.lengths[sequence] = len(tokens) + reply
        self.scheduler.add(sequence)
        return sequence

    def remove(self, sequence):
        self.scheduler.remove(sequence)
        del self.lengths[sequence]

    def step(self):
        for lane in [*self.turns.order(self.scheduler.lanes()), REPLIES]:
            if chunks := self.scheduler.schedule(lane):
                self.turns.charge(lane, 0.01 * sum(map(len, chunks)))
                break
        assert chunks or not self.lengths
        assert len(chunks) <= self.scheduler.max_batch
        for source, target in self.pool.take_copies():
            self.cache[target] = list(self.cache[source])
        for chunk in chunks:
            s = chunk.sequence
            for at in range(chunk.start, chunk.stop):
                self.cache[s.blocks[at // BLOCK]][at % BLOCK] = (
                    s.salt,
                    s.tokens[: at + 1],
                    s.depth,
                )
        for chunk in chunks:
            s = chunk.sequence
            for at in range(chunk.stop):
                salt, prefix, depth = self.cache[s.blocks[at // BLOCK]][at % BLOCK]
                assert (salt, prefix) == (s.salt, s.tokens[: at + 1])
                assert depth >= s.depth
            self.pool.advance(s, chunk.stop)
            if chunk.stop == self.lengths[s]:
                self.remove(s)
            elif chunk.is_last:
                s.tokens.append(sum(s.tokens) % 2)
        return chunks

    def finish(self):
        for _ in range(2000):
            if not self.step():
                return
        raise AssertionError("The scheduler makes no progress.")

    def cached(self, tokens, **options):
        sequence = self.add(tokens, **options)
        self.finish()
        return sequence.cached_tokens


ARRIVAL = st.tuples(
    st.builds(
        lambda n, rest: [0] * n + rest, st.integers(1, 12), st.lists(st.integers(0, 1), max_size=6)
    ),
    st.integers(0, 14),
    st.integers(1, 2),
    st.sampled_from([b"", b"", b"other"]),
    st.sampled_from([None, Sender("a"), Sender("b"), Sender("a", bulk=True)]),
)


@settings(max_examples=400)
@given(st.lists(ARRIVAL | st.sampled_from(["step", "cancel"]), max_size=40), st.integers(32, 60))
def test_every_sequence_finishes_and_only_ever_sees_its_own_prefix(actions, capacity):
    simulation = Simulation(capacity, chunk=2)
    for action in actions:
        if action == "cancel" and simulation.lengths:
            simulation.remove(next(iter(simulation.lengths)))
        elif isinstance(action, tuple):
            simulation.add(*action)
        else:
            simulation.step()
    simulation.finish()
    assert simulation.pool.used_tokens == 0


def test_a_prefix_is_reused_to_the_token():
    simulation = Simulation()
    assert simulation.cached(range(10)) == 0
    assert simulation.cached(range(14)) == 10
    assert simulation.cached([*range(6), 99, 99]) == 6
    assert simulation.cached(range(14)) == 13


def test_neither_another_salt_nor_a_shallower_pass_is_reused():
    simulation = Simulation()
    simulation.cached(range(10), depth=1)
    assert simulation.cached(range(10), depth=1, salt=b"other") == 0
    assert simulation.cached(range(10), depth=2) == 0
    assert simulation.cached(range(10), depth=2) == 9
    assert simulation.cached(range(10), depth=1) == 9


def test_eviction_takes_the_end_of_the_oldest_prefix():
    simulation = Simulation(capacity=32)
    for start in (100, 200):
        simulation.cached(range(start, start + 16))
    simulation.cached(range(4))
    assert simulation.cached(range(100, 113)) == 12
    assert simulation.cached(range(200, 213)) == 12


def test_a_long_prompt_holds_up_neither_replies_nor_short_prompts():
    simulation = Simulation(capacity=128)
    replying = simulation.add([1], reply=20)
    simulation.step()
    long, short = simulation.add([2] * 60), simulation.add([3] * 4)
    assert {c.sequence: len(c) for c in simulation.step()} == {replying: 1, long: 5, short: 4}


def test_the_youngest_gives_way_when_the_pool_runs_out():
    simulation = Simulation(capacity=16)
    old, young = simulation.add([5] * 4, reply=10), simulation.add([6] * 4, reply=10)
    while not simulation.scheduler.preemptions:
        simulation.step()
    assert (simulation.scheduler.running, list(simulation.scheduler.waiting)) == ([old], [young])


@given(layers=st.lists(st.sampled_from([0, 900, 1500, 5000]), min_size=1, max_size=4))
def test_a_step_yields_a_bounded_number_of_tapped_vectors_and_still_gets_on(layers):
    simulation = Simulation()
    for number, count in enumerate(layers):
        simulation.add([number] * 12).tapped = [(range(2, 11), count)]
    while chunks := simulation.step():
        taken = [
            count * len({*span} & {*range(chunk.start, chunk.stop)})
            for chunk in chunks
            for span, count in chunk.sequence.tapped
        ]
        assert sum(taken) <= max(TAPPED_VECTORS, *layers)


def test_keys_share_the_time_equally_however_many_prompts_each_has_and_bulk_gets_less():
    simulation, tokens = Simulation(capacity=4096, max_batch=64), Counter()
    senders = [*[Sender("many")] * 40, *[Sender("few")] * 10, *[Sender("few", bulk=True)] * 10]
    for number, sender in enumerate(senders):
        simulation.add([number] * 40, sender=sender)
    for _ in range(70):
        for chunk in simulation.step():
            tokens[chunk.sequence.lane] += len(chunk)
    assert abs(tokens[Lane("many")] - tokens[Lane("few")]) <= 10
    assert 0 < tokens[Lane("few", "bulk")] < tokens[Lane("few")] / 6


@pytest.mark.parametrize("flooder", [Sender("flood"), Sender("user", bulk=True)])
@pytest.mark.parametrize(("capacity", "length"), [(100, 48), (400, 4)])
def test_a_turn_runs_at_once_though_a_flood_fills_the_pool_or_the_batch(flooder, capacity, length):
    simulation = Simulation(capacity, chunk=50)
    for number in range(8):
        simulation.add([number] * length, reply=40 if length == 4 else 2, sender=flooder)
    for _ in range(2):
        simulation.step()
    turn = simulation.add([9] * 8, reply=1, sender=Sender("user"))
    assert turn in [chunk.sequence for chunk in simulation.step()]
    assert simulation.scheduler.preemptions == 1
    simulation.finish()


def test_a_flood_does_not_evict_another_keys_history():
    simulation = Simulation()
    simulation.cached(range(12), sender=Sender("user"))
    for number in range(20, 40):
        simulation.cached([number] * 24, sender=Sender("flood"))
    assert simulation.cached(range(13), sender=Sender("user")) == 12
