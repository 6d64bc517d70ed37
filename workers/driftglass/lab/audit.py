"""The audit job: a transcript file's conversations, scored and ranked."""

from contextlib import closing
from functools import partial
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import Struct

from driftglass.audit import outputs
from driftglass.audit.ranking import Audited, Ranking, audit_all
from driftglass.audit.transcripts import Skipped, Transcripts
from driftglass.chat.probing import Prober
from driftglass.chat.readouts import Readouts
from driftglass.chat.scoring import score
from driftglass.core.errors import InvalidInput
from driftglass.engine.engine import Engine
from driftglass.guard.reader import load_reader
from driftglass.jobs.audit import ResolvedAudit
from driftglass.lab.run import Run, Stage

SCORE = Stage("Scoring conversations", "probes", 1)
SHARD_CONVERSATIONS, MAX_SHARDS = 8, 200
FILES = {"audit.json": "json", "audit.csv": "csv", "report.html": "html"}


class AuditShard(Struct, frozen=True):
    scored: list[Audited]
    skipped: list[Skipped]


def audit_job(run: Run, spec: ResolvedAudit) -> None:
    run.plan(SCORE)
    bundle = run.library.bundles.get(spec.bundle)
    transcripts = Transcripts(BytesIO(run.library.artifacts.get(spec.file)))
    size = max(SHARD_CONVERSATIONS, -(-len(transcripts) // MAX_SHARDS))

    def work(engine: Engine, start: int) -> AuditShard:
        readouts, reader = Readouts(bundle, engine), load_reader(*run.library.guard_files)
        read = partial(score, engine, readouts, prober=Prober.of(engine, reader, readouts))
        records = transcripts.between(start, start + size)
        results = list(audit_all(records, read, bundle.manifest.traits, spec.passages))
        return AuditShard(
            [result for result in results if isinstance(result, Audited)],
            [result for result in results if isinstance(result, Skipped)],
        )

    with closing(transcripts), closing(Ranking(run.profile.name, bundle.manifest)) as ranking:
        for skipped in transcripts.skipped():
            ranking.add(skipped)
        for shard in run.map_on_model(SCORE, work, range(0, len(transcripts), size)):
            for result in shard.scored + shard.skipped:
                ranking.add(result)
        if not ranking.scored_count:
            raise InvalidInput(f"No conversation could be scored: {next(ranking.skipped())}")
        run.report.result |= outputs.summary(ranking)
        run.report.verdict = ranking.verdict
        _store(run, ranking)


def _store(run: Run, ranking: Ranking) -> None:
    with TemporaryDirectory() as folder:
        for name, format in FILES.items():
            path = Path(folder, name)
            with path.open("w", encoding="utf-8", newline="") as out:
                outputs.WRITERS[format](ranking, out)
            run.report.stored[name] = run.store(path)
