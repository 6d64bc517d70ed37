-- Every change to a job, each atomic. A Celery message only calls a worker to a job. The worker
-- then pays it a *visit*, under a lease, and claims shards one at a time. So a message may be
-- delivered any number of times, or lost, and each shard still has one holder.
--
-- A transition's first argument is a job's id.

local LEASE = 15
local MAX_DEATHS = 3  -- In a row, with no shard finished between them.
local SLICE = 60      -- After this long, a job lets another owner's go first.

local function job_key(id) return 'dg:job:' .. id end
local function visits_key(id) return 'dg:visits:' .. id end  -- Sorted set: visits by lease.
local function shards_key(id) return 'dg:shards:' .. id end  -- Hash: 'done', or the holder.

local function get(id, field) return redis.call('HGET', job_key(id), field) end
local function set(id, ...) redis.call('HSET', job_key(id), ...) end
local function is_open(id) return redis.call('SISMEMBER', 'dg:jobs:open', id) == 1 end
local function is_visiting(id, visit) return redis.call('ZSCORE', visits_key(id), visit) end

local function open(id)
  set(id, 'status', 'queued', 'deaths', 0, 'called', get(id, 'pool'))
  redis.call('SADD', 'dg:jobs:open', id)
  return get(id, 'pool')
end

local function close(id, status, field, data)
  set(id, 'status', status, 'finished_at', stamp)
  if field then set(id, field, data) end
  count('jobs', get(id, 'pool'), status)
  redis.call('ZADD', 'dg:jobs:ended', now, id)
  redis.call('SREM', 'dg:jobs:open', id)
  redis.call('DEL', visits_key(id))
  if status == 'succeeded' then redis.call('DEL', shards_key(id)) end
end

-- Returns the pool to publish a call to, or '' if one is on its way already.
local function call(id)
  local pool = get(id, 'pool')
  if get(id, 'called') == pool then return '' end
  set(id, 'called', pool)
  return pool
end

local function owner_of(id) return get(id, 'owner') or '' end
local function index_key(owner) return within('dg:jobs', owner ~= '' and 'of' or '', owner) end

local function has_room(owner, most)
  local held = 0
  for _, id in ipairs(redis.call('SMEMBERS', 'dg:jobs:open')) do
    if owner_of(id) == owner then held = held + 1 end
  end
  return held < tonumber(most)
end

local function should_yield(id, pool)
  if now - (get(id, 'joined_at') or now) < SLICE then return false end
  for _, other in ipairs(redis.call('SMEMBERS', 'dg:jobs:open')) do
    local waits = get(other, 'pool') == pool and redis.call('EXISTS', visits_key(other)) == 0
    if waits and owner_of(other) ~= owner_of(id) then return true end
  end
end

function transitions.submit(id, record, kind, profile, pool, owner, most, request)
  if redis.call('EXISTS', job_key(id)) == 1 then return false end
  if not has_room(owner, most) then return 'full' end
  set(id, 'id', id, 'record', record, 'kind', kind, 'profile', profile, 'pool', pool,
    'created_at', stamp, 'progress', 0, 'owner', owner, 'request', request)
  redis.call('ZADD', index_key(owner), stamp, id)
  return open(id)
end

function transitions.retry(id, most)
  local status = get(id, 'status')
  if status ~= 'failed' and status ~= 'cancelled' then return false end
  if not has_room(owner_of(id), most) then return 'full' end
  redis.call('HDEL', job_key(id), 'finished_at', 'error')
  redis.call('ZREM', 'dg:jobs:ended', id)
  return open(id)
end

function transitions.cancel(id)
  if is_open(id) then close(id, 'cancelled') end
end

function transitions.delete(id)
  redis.call('SREM', 'dg:jobs:open', id)
  redis.call('ZREM', index_key(owner_of(id)), id)
  redis.call('ZREM', 'dg:jobs:ended', id)
  return redis.call('DEL', job_key(id), visits_key(id), shards_key(id))
end

function transitions.join(id, visit, pool)
  if not is_open(id) or get(id, 'pool') ~= pool then return false end
  set(id, 'status', 'running', 'called', '', 'joined_at', now)
  -- Time with no worker says nothing about the pace.
  if redis.call('EXISTS', visits_key(id)) == 0 then redis.call('HDEL', job_key(id), 'paced_at') end
  redis.call('ZADD', visits_key(id), now + LEASE, visit)
  return {get(id, 'record'), get(id, 'created_at'), owner_of(id), get(id, 'request') or ''}
end

function transitions.renew(id, visit)
  if not is_visiting(id, visit) then return 0 end
  redis.call('ZADD', visits_key(id), now + LEASE, visit)
  return 1
end

function transitions.leave(id, visit)
  redis.call('ZREM', visits_key(id), visit)
end

-- Records the shard just `finished`, if any, and finds the next of `stage` (JSON) to work on.
-- Returns 'complete', 'leave' or that shard's index, and then a pool to call for help.
function transitions.claim(id, visit, pool, stage, finished)
  if not is_visiting(id, visit) then return {'leave', ''} end
  if finished ~= '' then
    redis.call('HSET', shards_key(id), finished, 'done')
    set(id, 'deaths', 0)
  end
  stage = cjson.decode(stage)
  local done, free = 0, {}
  for index, shard in ipairs(stage.shards) do
    local holder = redis.call('HGET', shards_key(id), shard)
    if holder == 'done' then
      done = done + 1
    elseif holder == visit or not (holder and is_visiting(id, holder)) then
      table.insert(free, index)
    end
  end
  if done == #stage.shards and finished == '' then return {'complete', ''} end

  local progress = stage.start + stage.share * done / #stage.shards
  set(id, 'pool', stage.pool, 'stage', stage.name, 'done', done, 'total', #stage.shards,
    'progress', progress, 'progress_at', stamp)
  if redis.call('HSETNX', job_key(id), 'paced_at', stamp) == 1 then
    set(id, 'paced_from', progress)
  end
  if done == #stage.shards then return {'complete', ''} end
  if #free == 0 then return {'leave', ''} end
  if pool ~= stage.pool or (finished ~= '' and should_yield(id, pool)) then
    return {'leave', call(id)}
  end
  redis.call('HSET', shards_key(id), stage.shards[free[1]], visit)
  return {free[1] - 1, #free > 1 and call(id) or ''}
end

function transitions.finish(id, visit, status, field, data)
  if not is_visiting(id, visit) then return 0 end
  close(id, status, field, data)
  return 1
end

-- Ends lapsed visits. Returns {id, pool} for each job that needs a worker and may not get one.
function transitions.reap(_, problem)
  local calls, before = {}, has_watched('jobs', LEASE) and now or 0
  for _, id in ipairs(redis.call('SMEMBERS', 'dg:jobs:open')) do
    local lapsed = redis.call('ZREMRANGEBYSCORE', visits_key(id), '-inf', before) > 0
    if lapsed and redis.call('HINCRBY', job_key(id), 'deaths', 1) >= MAX_DEATHS then
      close(id, 'failed', 'error', problem)
    elseif lapsed or redis.call('EXISTS', visits_key(id)) == 0 then
      local pool = get(id, 'pool')
      if call(id) ~= '' or redis.call('EXISTS', 'dg:queue:jobs:' .. pool) == 0 then
        table.insert(calls, {id, pool})
      end
    end
  end
  return calls
end

-- Returns the ids of some jobs that ended over `ttl` seconds ago.
function transitions.expired(_, ttl)
  return redis.call('ZRANGEBYSCORE', 'dg:jobs:ended', '-inf', now - ttl, 'LIMIT', 0, 20)
end

-- Returns {pool, status, visits} for each open job.
function transitions.census()
  local jobs = {}
  for n, id in ipairs(redis.call('SMEMBERS', 'dg:jobs:open')) do
    jobs[n] = {get(id, 'pool'), get(id, 'status'), redis.call('ZCARD', visits_key(id))}
  end
  return jobs
end
