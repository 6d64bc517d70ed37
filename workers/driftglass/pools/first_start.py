"""Building a profile's first bundle, once for the whole cluster."""

import time
from contextlib import suppress
from hashlib import sha256

import msgspec
import structlog
from redis import RedisError

from driftglass.core.errors import Conflict, NoBundle, NotFound, RateLimited, SetupError
from driftglass.core.jobs import Job
from driftglass.core.manifest import Manifest
from driftglass.core.profiles import Profile
from driftglass.core.settings import Settings
from driftglass.jobs.registry import resolve
from driftglass.jobs.roleplay import AxesSpec
from driftglass.jobs.spec import JobSpec, Resolved
from driftglass.jobs.traits import BundleSpec, EvaluateSpec
from driftglass.queue.jobs import Jobs
from driftglass.storage.library import Library

LOG_SECONDS = 15

log = structlog.get_logger()


def await_bundle(profile: Profile, library: Library, settings: Settings) -> Manifest:
    """The active bundle, built if there is none. What such a build leaves follows in later jobs."""
    try:
        manifest = library.bundles.active(profile)
    except NoBundle:
        manifest = _build(profile, library, Jobs(settings))
    if manifest.awaits_evaluation and not profile.bundle:
        name, jobs = profile.name, Jobs(settings)
        later: list[JobSpec] = [EvaluateSpec(profile=name, judge=name, activate=True)]
        later += [AxesSpec(profile=name, judge=name, activate=True)] * (not manifest.axes)
        for spec in later:
            with suppress(RateLimited):  # Serving matters more, and the next start tries again.
                job = _submit(jobs, resolve(library, spec), [spec, manifest.traits], profile)
                log.info("finishing the bundle in the background", job=job.id, kind=job.kind)
    return manifest


def _submit(jobs: Jobs, spec: Resolved, identity: object, profile: Profile) -> Job:
    """Submit or resume a job, under an id that is the same for every worker."""
    recipe = [identity, profile.model, profile.template, profile.precision]
    job = jobs.submit(spec, sha256(msgspec.json.encode(recipe)).hexdigest()[:16])
    with suppress(Conflict):
        job = jobs.retry(job.id)
    return job


def _build(profile: Profile, library: Library, jobs: Jobs) -> Manifest:
    # Forced, since nothing can be served without it. A trait that fails says so.
    spec = BundleSpec(
        profile=profile.name,
        replies="examples",
        judge=profile.name,
        writer=profile.name,
        passes_only=True,
        activate=True,
        force=True,
    )
    resolved = resolve(library, spec)
    job = _submit(jobs, resolved, resolved, profile)
    id = job.id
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
