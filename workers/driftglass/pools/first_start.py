"""Building a profile's first bundle, once for the whole cluster."""

import time
from contextlib import suppress
from hashlib import sha256

import msgspec
import structlog
from redis import RedisError

from driftglass.core.errors import Conflict, NoBundle, NotFound, SetupError
from driftglass.core.jobs import Job
from driftglass.core.manifest import Manifest
from driftglass.core.profiles import Profile
from driftglass.core.settings import Settings
from driftglass.jobs.registry import resolve
from driftglass.jobs.traits import BundleSpec
from driftglass.queue.jobs import Jobs
from driftglass.storage.library import Library

LOG_SECONDS = 15

log = structlog.get_logger()


def await_bundle(profile: Profile, library: Library, settings: Settings) -> Manifest:
    """The active bundle, built if there is none. All workers submit one job id, and wait for it."""
    with suppress(NoBundle):
        return library.bundles.active(profile)
    spec = BundleSpec(profile=profile.name, judge=profile.name, writer=profile.name, activate=True)
    resolved = resolve(library, spec)
    recipe = [resolved, profile.model, profile.template, profile.precision]
    jobs, id = Jobs(settings), sha256(msgspec.json.encode(recipe)).hexdigest()[:16]
    job = jobs.submit(resolved, id)
    with suppress(Conflict):
        job = jobs.retry(id)

    log.info("no bundle yet, so the job pools will build one", job=id)
    logged = None
    while True:
        with suppress(NoBundle):
            manifest = library.bundles.active(profile)
            # A bundle that came another way must not be replaced by this job's.
            if manifest.created_at != job.created_at:
                with suppress(Conflict, NotFound):
                    jobs.cancel(id)
            return manifest
        if job.over:
            raise _no_bundle(job)
        stage = job.stage.name if job.stage else job.status
        if logged != (stage, time.monotonic() // LOG_SECONDS):
            logged = (stage, time.monotonic() // LOG_SECONDS)
            left = {} if job.eta_seconds is None else {"minutes_left": round(job.eta_seconds / 60)}
            log.info("building", stage=stage, done=f"{job.progress:.0%}", **left)
        time.sleep(0.5)
        with suppress(RedisError):
            job = jobs.submit(resolved, id)  # Which only looks, unless the job was deleted.


def _no_bundle(job: Job) -> SetupError:
    if job.status == "succeeded":
        advice = "Give all processes one storage, or run `driftglass bundle build`."
    else:
        advice = f"{job.error.detail if job.error else ''} The next start resumes it.".strip()
    return SetupError(f"Job {job.id} {job.status} and left no bundle here. {advice}")
