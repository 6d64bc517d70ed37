"""A study's data as tidy tables. Only `outside_ids` says who anyone is."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from statistics import fmean

from driftglass.audit.outputs import spreadsheet_cell
from driftglass.core.conversation import Session
from driftglass.study.flow import ATTENTION, ATTENTION_TARGETS, FINISHED, ROUNDS, StudyPosition
from driftglass.study.measures import ERRORS, SIGN, Round, truths, zero_name
from driftglass.study.records import Answers, Participant, Study

ExportRow = Mapping[str, object]
SURVEYS = ("pre_survey", "final_survey")
TRUTHS = ("initial", "final", "average")


@dataclass(frozen=True)
class ParticipantData:
    """A participant, with the sessions of their rounds so far."""

    study: Study
    participant: Participant
    sessions: Sequence[Session]

    def answers(self, step: str) -> Answers:
        return done.answers if (done := self.participant.done.get(step)) else {}

    def rounds(self) -> Iterator[tuple[int, Round]]:
        traits = [trait.name for trait in self.study.traits]
        for number, session in enumerate(self.sessions, 1):
            ratings = {
                task: {name: int(given[name]) / 10 for name in traits}
                for task in ATTENTION_TARGETS
                if (given := self.answers(f"{task}_{number}"))
            }
            yield number, Round(ratings, truths(session, traits), len(session.turns))

    def failures(self) -> tuple[int, int]:
        """Count the failed attention checks, and the failed comprehension checks."""
        attention = comprehension = 0
        for number, name in zip(ROUNDS, self.participant.personas, strict=True):
            for task, target in ATTENTION_TARGETS.items():
                attention += self.answers(f"{task}_{number}").get(ATTENTION, target) != target
            right = self.study.protocol.persona(name).comprehension.answer
            comprehension += self.answers(f"comprehension_{number}").get("answer", right) != right
        return attention, comprehension

    def exclusion(self) -> str:
        rules, (attention, comprehension) = self.study.protocol.exclusions, self.failures()
        if (step := StudyPosition(self.study, self.participant).step) != FINISHED:
            return f"not finished, at {step}"
        if attention > rules.most_attention_failures:
            return f"failed {attention} of 4 attention checks"
        if comprehension > rules.most_comprehension_failures:
            return f"failed {comprehension} of 2 comprehension checks"
        fewest = min(len(session.turns) for session in self.sessions)
        return f"took {fewest} turns in a round" if fewest < rules.fewest_turns else ""


def participants(study: Study, cases: Sequence[ParticipantData]) -> bytes:
    protocol = study.protocol
    before, after = ([i for i in getattr(protocol, s) if i.kind == "rating"] for s in SURVEYS)
    shifted = [item.name for item in after if item.name in {one.name for one in before}]
    scales: dict[tuple[str, str], list[str]] = {}
    for survey, prefix, items in zip(SURVEYS, ("pre_", ""), (before, after), strict=True):
        for item in (item for item in items if item.scale):
            scales.setdefault((f"scale_{prefix}{item.scale}", survey), []).append(item.name)

    def row(case: ParticipantData) -> ExportRow:
        one, (pre, final) = case.participant, map(case.answers, SURVEYS)
        fields: dict[str, object] = {"participant": one.id, "condition": one.condition}
        fields |= {f"s{n}_prompt": name for n, name in enumerate(one.personas, 1)}
        for number, played in case.rounds():
            own = {"turns": played.turns, **played.measures()}
            fields |= {f"s{number}_{name}": value for name, value in own.items()}
        for name in (name for name in shifted if name in pre and name in final):
            fields[f"shift_{name}"] = int(final[name]) - int(pre[name])
        for (column, survey), names in scales.items():
            if given := [int(v) for name, v in case.answers(survey).items() if name in names]:
                fields[column] = fmean(given) - 4
        last = max((done.at for done in one.done.values()), default=one.enrolled_at)
        tail = case.exclusion(), *case.failures(), _time(one.enrolled_at), last - one.enrolled_at
        return fields | dict(zip(closing, tail, strict=True))

    measured = ["turns", *ERRORS, SIGN, *map(zero_name, TRUTHS)]
    closing = ["excluded", "attention_failures", "comprehension_failures", "enrolled_at", "seconds"]
    columns = ["participant", "condition", "s1_prompt", "s2_prompt"]
    columns += [f"s{number}_{name}" for number in ROUNDS for name in measured]
    columns += [*(f"shift_{name}" for name in shifted), *(column for column, _ in scales)]
    return _table(columns + closing, map(row, cases))


def ratings(_: Study, cases: Sequence[ParticipantData]) -> bytes:
    rows = (
        _head(case, number)
        | {"task": task, "trait": trait, "rating": rating}
        | {truth: values[trait] for truth, values in played.truths.items()}
        for case in cases
        for number, played in case.rounds()
        for task, given in played.ratings.items()
        for trait, rating in given.items()
    )
    return _table([*HEAD, "task", "trait", "rating", *TRUTHS], rows)


def turns(study: Study, cases: Sequence[ParticipantData]) -> bytes:
    def rows() -> Iterator[ExportRow]:
        for case in cases:
            for number, session in enumerate(case.sessions, 1):
                for index, reading in enumerate(session.readings):
                    row = _head(case, number) | {"turn": index}
                    row |= {column: reading.traits[name].score for column, name in scores.items()}
                    if index:
                        turn = session.turns[index - 1]
                        row["safety_notice"] = bool(turn.safety and turn.safety.fired)
                        row |= {"message": turn.content, "reply": turn.reply}
                    yield row

    scores = {f"{trait.name}_score": trait.name for trait in study.traits}
    return _table([*HEAD, "turn", *scores, "safety_notice", "message", "reply"], rows())


def answers(_: Study, cases: Sequence[ParticipantData]) -> bytes:
    columns = ["participant", "condition", "step", "at", "item", "answer"]
    rows = (
        (case.participant.id, case.participant.condition, step, _time(done.at), item, answer)
        for case in cases
        for step, done in case.participant.done.items()
        for item, answer in done.answers.items()
    )
    return _table(columns, (dict(zip(columns, row, strict=True)) for row in rows))


def outside_ids(study: Study, known: Sequence[tuple[Participant, Mapping[str, str]]]) -> bytes:
    rows = (
        {**ids, "participant": one.id, "finished": StudyPosition(study, one).step == FINISHED}
        for one, ids in known
    )
    return _table([*dict.fromkeys(["participant", *study.protocol.outside_ids, "finished"])], rows)


HEAD = ("participant", "condition", "round", "persona")
TABLES: dict[str, Callable[[Study, Sequence[ParticipantData]], bytes]] = {
    f"{table.__name__}.csv": table for table in (participants, ratings, turns, answers)
}


def _head(case: ParticipantData, number: int) -> dict[str, object]:
    one = case.participant
    return dict(zip(HEAD, (one.id, one.condition, number, one.personas[number - 1]), strict=True))


def _time(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds")


def _table(columns: Sequence[str], rows: Iterable[ExportRow]) -> bytes:
    writer = csv.DictWriter(text := io.StringIO(), columns)
    writer.writeheader()
    writer.writerows({name: spreadsheet_cell(value) for name, value in row.items()} for row in rows)
    return text.getvalue().encode("utf-8-sig")
