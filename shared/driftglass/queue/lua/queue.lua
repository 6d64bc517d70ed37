-- A profile's queue: which tasks are let in, and which goes next. A Celery message only notifies a
-- worker, so one may be lost or repeated. An owner's tasks wait in two lanes, live and bulk.

local OVERDUE = 2  -- Until a task has waited this long, it is kept for the worker that was notified.
local GREED = 4    -- A lane may hold this many places for each that is left free.
local HEAD_START = 86400  -- A task that is handed back goes before all new ones, the oldest first.

local function get(id, field) return redis.call('HGET', task_key(id), field) end

local function held(key)
  redis.call('ZREMRANGEBYSCORE', key, '-inf', now)
  return redis.call('ZCARD', key)
end

-- Why one more task is refused, if it is. Bulk tasks may have half of the places.
local function refusal(profile, lane, places)
  local all, own, bulk = unpack(open_keys(profile, lane))
  local free = places - held(all)
  if bulk then free = math.min(free, math.ceil(places / 2) - held(bulk)) end
  if free <= 0 then return 'full' end
  if held(own) >= math.max(1, GREED * (free - 1)) then return 'greedy' end
end

local function enqueue(id, handed_back)
  local profile, lane = place_of(id)
  redis.call('HSET', task_key(id), 'state', 'queued')
  for _, key in ipairs({due_key(), unpack(open_keys(profile, lane))}) do
    redis.call('ZADD', key, get(id, 'deadline'), id)
  end
  local since = get(id, 'queued_at') - (handed_back and HEAD_START or 0)
  redis.call('ZADD', waiting_key(profile, lane), since, id)
  redis.call('ZADD', lanes_key(profile), handed_back and 'CH' or 'NX', 0, lane)
  redis.call('SADD', profiles_key(), profile)
end

local function dequeue(id)
  local profile, lane = place_of(id)
  redis.call('ZREM', waiting_key(profile, lane), id)
  redis.call('ZADD', lanes_key(profile), 'XX', now, lane)
end

-- A lane's oldest waiting task, and since when.
local function head(profile, lane)
  while true do
    local id, since = unpack(redis.call('ZRANGE', waiting_key(profile, lane), 0, 0, 'WITHSCORES'))
    if not id or get(id, 'state') == 'queued' then return id, tonumber(since) end
    redis.call('ZREM', waiting_key(profile, lane), id)
  end
end

-- Picks the task that the worker was notified of. If there is a backlog, lanes take turns instead.
-- The worker has no room for the lanes in `full`, where 'bulk:*' stands for all bulk ones.
local function choose(profile, notified, full)
  local function fits(lane) return not (full[lane] or (full['bulk:*'] and lane:find('^bulk:'))) end
  local first, backlog
  for _, lane in ipairs(redis.call('ZRANGE', lanes_key(profile), 0, -1)) do
    local id, since = head(profile, lane)
    if not id then
      redis.call('ZREM', lanes_key(profile), lane)
    elseif fits(lane) then
      first, backlog = first or id, since <= now - OVERDUE
      if backlog then return first end
    end
  end
  local wanted = get(notified, 'state') == 'queued' and fits(select(2, place_of(notified)))
  return wanted and notified or first
end

local function waiting_before(profile, time)
  local total = 0
  for _, lane in ipairs(redis.call('ZRANGE', lanes_key(profile), 0, -1)) do
    total = total + redis.call('ZCOUNT', waiting_key(profile, lane), '-inf', time)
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
