"""The names of what Driftglass keeps in Redis. The Lua scripts build the same, and a few more."""

DUE = "dg:due"
"""Sorted set: unfinished task ids by the time at which the reaper should look at them."""
WORKERS = "dg:workers"
"""Set: the names of chat workers that may be alive."""
DOORBELL = "dg:doorbell"
"""Channel: the id of each task that has a new event."""
COUNTS = "dg:counts"
"""Hash: how tasks and jobs have ended, by a counter's name and labels, with spaces between."""
GUARD_COUNTS = "dg:guard:counts"
"""Hash: how many events the guard has raised, by "profile probe outcome"."""
OUTBOX = "dg:guard:outbox"
"""Sorted set: the bodies that the webhook has yet to accept, by the time of their event."""
REWRITTEN = "dg:rewritten"
"""String: it holds off the next rewrite of the append-only file, until it expires."""
REWRITE_OWED = "dg:rewrite:owed"
"""String: there from the start of a rewrite until one has succeeded on every server."""
REWRITING = "dg:rewrite:lease"
"""String: keeps other gateways from starting one too, and spaces out the retries."""
STUDIES = "dg:studies"
"""Hash: each study's record, by its id."""


def study(id: str, part: str) -> str:
    """Hashes: `participants`, `outside` ids and `tokens` by participant; `people`; `counts`."""
    return f"dg:study:{id}:{part}"


def sessions(owner: str, user_digest: str = "") -> str:
    """Sorted set: an owner's session ids, or one user's, by the time of their last change."""
    return _within("dg:sessions", owner, user_digest and f"user:{user_digest}")


def session(id: str) -> str:
    """Hash: `record`, `owner`, times, the `pending` and `last` task, and the warm `worker`."""
    return f"dg:session:{id}"


def turns(id: str) -> str:
    """List: a session's turns."""
    return f"dg:turns:{id}"


def task(id: str) -> str:
    """Hash: a task's `spec`, `state` and, once it is over, its last event."""
    return f"dg:task:{id}"


def events(id: str) -> str:
    """Stream: a task's events, numbered from 1. The entry 0-n holds lines that end with event n."""
    return f"dg:events:{id}"


def jobs(owner: str) -> str:
    """Sorted set: an owner's job ids by the time of their submission."""
    return _within("dg:jobs", owner and f"of:{owner}")


def job(id: str) -> str:
    """Hash: a job's `record`, status, progress and, once it is over, `outcome` or `error`."""
    return f"dg:job:{id}"


def worker(name: str) -> str:
    """String: a worker's latest report, which expires if the worker falls silent."""
    return f"dg:worker:{name}"


def affinity(digest: str) -> str:
    """String: the worker that last answered the messages with this digest."""
    return f"dg:affinity:{digest}"


def delivery(id: str) -> str:
    """String: it holds off other attempts to deliver this event, until it expires."""
    return f"dg:guard:delivery:{id}"


def rate(who: str, id: str) -> str:
    """String: the requests made in a bucket's current minute."""
    return f"dg:rate:{who}:{id}"


def _within(*parts: str) -> str:
    return ":".join(filter(None, parts))
