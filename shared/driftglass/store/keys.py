"""The names of what Driftglass keeps in Redis. The Lua scripts build the same, and a few more."""

SESSIONS = "dg:sessions"
"""Sorted set: session ids by the time of their last change."""
DUE = "dg:due"
"""Sorted set: unfinished task ids by the time at which the reaper should look at them."""
WORKERS = "dg:workers"
"""Set: the names of chat workers that may be alive."""
JOBS = "dg:jobs"
"""Sorted set: job ids by the time of their submission."""
DOORBELL = "dg:doorbell"
"""Channel: the id of each task that has a new event."""


def session(id: str) -> str:
    """Hash: `record`, its times, the `pending` and `last` task, and the `worker` with its KV."""
    return f"dg:session:{id}"


def turns(id: str) -> str:
    """List: a session's turns."""
    return f"dg:turns:{id}"


def task(id: str) -> str:
    """Hash: a task's `spec`, `state` and, once it is over, its last event."""
    return f"dg:task:{id}"


def events(id: str) -> str:
    """Stream: a task's events, with ids 0-1, 0-2, and so on."""
    return f"dg:events:{id}"


def job(id: str) -> str:
    """Hash: a job's `record`, status, progress and, once it is over, `outcome` or `error`."""
    return f"dg:job:{id}"


def worker(name: str) -> str:
    """String: a worker's latest report, which expires if the worker falls silent."""
    return f"dg:worker:{name}"


def affinity(digest: str) -> str:
    """String: the worker that last answered the messages with this digest."""
    return f"dg:affinity:{digest}"


GUARD_COUNTS = "dg:guard:counts"
"""Hash: how many events the guard has raised, by "profile probe outcome"."""
OUTBOX = "dg:guard:outbox"
"""Sorted set: the bodies that the webhook has yet to accept, by the time of their event."""


def delivery(id: str) -> str:
    """String: it holds off other attempts to deliver this event, until it expires."""
    return f"dg:guard:delivery:{id}"
