-- A profile's queue: which tasks are let in, and which goes next. A Celery message only notifies a
-- worker, so one may be lost or repeated.

local OVERDUE = 2  -- Until a task has waited this long, it is kept for the worker that was notified.
local GREED = 4    -- An owner may hold this many places for each that is left free.

local function get(id, field) return redis.call('HGET', task_key(id), field) end

local function open_keys(profile, owner)
  return unfinished_key(profile), unfinished_key(profile, owner)
end

local function place_of(id) return get(id, 'profile'), get(id, 'owner') end

-- Why one more task is refused, if it is.
local function refusal(profile, owner, places)
  local held = {}
  for n, key in ipairs({open_keys(profile, owner)}) do
    redis.call('ZREMRANGEBYSCORE', key, '-inf', now)
    held[n] = redis.call('ZCARD', key)
  end
  local free = places - held[1]
  if free <= 0 then return 'full' end
  if held[2] >= GREED * (free - 1) and held[2] > 0 then return 'greedy' end
end

local function enqueue(id, since)
  local profile, owner = place_of(id)
  redis.call('HSET', task_key(id), 'state', 'queued')
  redis.call('ZADD', due_key(), get(id, 'deadline'), id)
  for _, key in ipairs({open_keys(profile, owner)}) do
    redis.call('ZADD', key, get(id, 'deadline'), id)
  end
  redis.call('ZADD', waiting_key(profile, owner), since, id)
  redis.call('ZADD', owners_key(profile), since == 0 and 'CH' or 'NX', 0, owner)
  redis.call('SADD', profiles_key(), profile)
end

local function dequeue(id)
  local profile, owner = place_of(id)
  redis.call('ZREM', waiting_key(profile, owner), id)
  redis.call('ZADD', owners_key(profile), 'XX', now, owner)
end

-- An owner's oldest waiting task, and since when.
local function head(profile, owner)
  while true do
    local id, since = unpack(redis.call('ZRANGE', waiting_key(profile, owner), 0, 0, 'WITHSCORES'))
    if not id or get(id, 'state') == 'queued' then return id, tonumber(since) end
    redis.call('ZREM', waiting_key(profile, owner), id)
  end
end

-- Picks the task that the worker was notified of. If there is a backlog, owners take turns instead.
local function choose(profile, notified)
  local first, backlog
  for _, owner in ipairs(redis.call('ZRANGE', owners_key(profile), 0, -1)) do
    local id, since = head(profile, owner)
    first, backlog = first or id, backlog or (id and since <= now - OVERDUE)
    if not id then redis.call('ZREM', owners_key(profile), owner) end
    if backlog then return first end
  end
  return get(notified, 'state') == 'queued' and notified or first
end

local function waiting_before(profile, time)
  local total = 0
  for _, owner in ipairs(redis.call('ZRANGE', owners_key(profile), 0, -1)) do
    total = total + redis.call('ZCOUNT', waiting_key(profile, owner), '-inf', time)
  end
  return total
end

-- Returns {profile, count} for each shared queue that has fewer messages than overdue tasks.
local function notifications_needed()
  local needed = {}
  for _, profile in ipairs(redis.call('SMEMBERS', profiles_key())) do
    local messages = redis.call('LLEN', shared_queue_key(profile))
    local short = waiting_before(profile, now - OVERDUE) - messages
    if short > 0 then table.insert(needed, {profile, short}) end
  end
  return needed
end

function transitions.depth(profile) return waiting_before(profile, '+inf') end
