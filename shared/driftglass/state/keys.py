"""The name of everything that Driftglass keeps in Redis, for Python and the Lua scripts alike."""


class Key(str):
    """A Redis key. Called with ids, it gives a key below itself. In Lua, `task` is `task_key`."""

    def __call__(self, *parts: str) -> str:
        return ":".join([self, *parts])


session = Key("dg:session")  # Hash by id: `record`, `owner`, times, tasks and the warm `worker`.
turns = Key("dg:turns")  # List by session.
flags = Key("dg:flags")  # Hash by session: each flag by its id.
session_tasks = Key("dg:tasks")  # Set by session.
SESSIONS = Key("dg:sessions")  # Sorted sets of ids by last change. See `lua/indexes.lua`.
user_tasks = Key("dg:user:tasks")  # Sorted set by owner and user: tasks with no session, by expiry.
call = Key("dg:call")  # String by id: a proxy's call, listed as a task of its user and session.
usage = Key("dg:usage")  # Hash by account: each stored item's bytes, and their `total`.
lapsing = Key("dg:lapsing")  # Sorted set by account: those items by when they expire.
retry = Key("dg:retry")  # String by session and idempotency key: the task.
affinity = Key("dg:affinity")  # String by a digest of messages: the worker that answered them.
textless = Key("dg:textless")  # String by such a digest: the session that holds their flags.
reminded = Key("dg:reminded")  # String by such a digest: when their user was last reminded.
daily = Key("dg:daily")  # Hash by owner and day: anonymous counts, by "name persona".
days = Key("dg:days")  # Sorted set by owner: the days that have those.

task = Key("dg:task")  # Hash by id: `spec`, `state` and, once it is over, its last event.
events = Key("dg:events")  # Stream by task. The entry 0-n holds lines that end with event n.
claim = Key("dg:claim")  # String by fence: the task that it claimed.
waiting = Key("dg:waiting")  # Sorted set by profile and lane: queued tasks by age.
lanes = Key("dg:owners")  # Sorted set by profile: lanes by when they were last served.
unfinished = Key("dg:open")  # Sorted set by profile, and by lane or "bulk" too: tasks by deadline.
AWAITED = Key("dg:awaited")  # Sorted set: tasks with no session, by when a gateway last waited.
PROFILES = Key("dg:queues")  # Set: the profiles that have had a queue.
DUE = Key("dg:due")  # Sorted set: unfinished tasks by when the reaper should look at them.
NOTIFY = Key("dg:doorbell")  # Channel: the id of each task that has a new event.
reaper = Key("dg:watch")  # Hash by "tasks" or "jobs": since when a reaper has run with no break.

worker = Key("dg:worker")  # String by name: a chat worker's latest report, which expires.
WORKERS = Key("dg:workers")  # Set: the names of chat workers that may be alive.
shared_queue = Key("dg:queue:chat")  # Celery's queues: by profile,
direct_queue = Key("dg:queue:worker")  # by chat worker,
pool_queue = Key("dg:queue:jobs")  # and by job pool.

job = Key("dg:job")  # Hash by id: `record`, status, progress, and `outcome` or `error`.
leases = Key("dg:visits")  # Sorted set by job: its workers' leases by expiry.
shards = Key("dg:shards")  # Hash by job: "done", or the lease that holds the shard.
JOBS = Key("dg:jobs")  # Sorted sets of ids by submission. See `jobs`.
OPEN_JOBS = Key("dg:jobs:open")  # Set.
ENDED_JOBS = Key("dg:jobs:ended")  # Sorted set, by when they ended.

COUNTS = Key("dg:counts")  # Hash: how tasks and jobs have ended, by "counter label label".
GUARD_COUNTS = Key("dg:guard:counts")  # Hash: the guard's events, by "profile probe outcome".
OUTBOX = Key("dg:guard:outbox")  # Sorted set: bodies that the webhook has yet to accept, by age.
delivery = Key("dg:guard:delivery")  # String by event: holds off other attempts until it expires.
rate = Key("dg:rate")  # String by "user" or "key", and id: the requests made in this minute.

REWRITTEN = Key("dg:rewritten")  # String: holds off the next rewrite of the append-only file.
REWRITE_OWED = Key("dg:rewrite:owed")  # String: set until a rewrite succeeds on every server.
REWRITING = Key("dg:rewrite:lease")  # String: keeps other gateways out, and spaces the retries.

STUDIES = Key("dg:studies")  # Hash: each study's record, by its id.
study = Key("dg:study")  # Hashes by id and `participants`, `outside`, `tokens`, `people`, `counts`.


def sessions(owner: str, user_digest: str = "") -> str:
    """The key of the index of an owner's sessions, or of one user's."""
    return SESSIONS(*filter(None, [owner, user_digest and f"user:{user_digest}"]))


def jobs(owner: str) -> str:
    """The key of the index of an owner's jobs."""
    return JOBS("of", owner) if owner else JOBS


def in_lua() -> str:
    """Generate the Lua that starts every script: a function for each key."""
    function = "local function {}_key(...) return table.concat({{'{}', ...}}, ':') end"
    named = ((name.lower(), key) for name, key in globals().items() if isinstance(key, Key))
    return "\n".join(function.format(*pair) for pair in named)
