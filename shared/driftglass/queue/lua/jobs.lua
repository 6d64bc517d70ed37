-- Every change to a job, each atomic. A Celery message only notifies a worker of a job. The worker
-- then takes a lease on it, and claims shards one at a time. So a message may be delivered any
-- number of times, or lost, and each shard still has one holder.
--
-- A transition's first argument is a job's id.

local LEASE = 15
local MAX_DEATHS = 3  -- In a row, with no shard finished between them.
local SLICE = 60      -- After this long, a job lets another owner's go first.

local function get(id, field) return redis.call('HGET', job_key(id), field) end
local function set(id, ...) redis.call('HSET', job_key(id), ...) end
local function is_open(id) return redis.call('SISMEMBER', open_jobs_key(), id) == 1 end
local function is_held(id, lease) return redis.call('ZSCORE', leases_key(id), lease) end

local function open(id)
  set(id, 'status', 'queued', 'deaths', 0, 'called', get(id, 'pool'))
  redis.call('SADD', open_jobs_key(), id)
  return get(id, 'pool')
end

local function close(id, status, field, data)
  set(id, 'status', status, 'finished_at', stamp)
  if field then
    set(id, field, data)
    charge(accounts(get(id, 'owner')), id, #get(id, 'record') + #data, FOR_EVER)
  end
  count('jobs', get(id, 'pool'), status)
  redis.call('ZADD', ended_jobs_key(), now, id)
  redis.call('SREM', open_jobs_key(), id)
  redis.call('DEL', leases_key(id))
  if status == 'succeeded' then redis.call('DEL', shards_key(id)) end
end

-- Returns the pool to notify, or '' if a message is on its way already.
local function notify(id)
  local pool = get(id, 'pool')
  if get(id, 'called') == pool then return '' end
  set(id, 'called', pool)
  return pool
end

local function owner_of(id) return get(id, 'owner') or '' end
local function index_key(owner) return owner ~= '' and jobs_key('of', owner) or jobs_key() end

local function has_room(owner, most)
  local held = 0
  for _, id in ipairs(redis.call('SMEMBERS', open_jobs_key())) do
    if owner_of(id) == owner then held = held + 1 end
  end
  return held < tonumber(most)
end

local function should_yield(id, pool)
  if now - get(id, 'joined_at') < SLICE then return false end
  for _, other in ipairs(redis.call('SMEMBERS', open_jobs_key())) do
    local waits = get(other, 'pool') == pool and redis.call('EXISTS', leases_key(other)) == 0
    if waits and owner_of(other) ~= owner_of(id) then return true end
  end
end

function transitions.submit(id, record, kind, profile, pool, owner, most, request, quotas)
  if redis.call('EXISTS', job_key(id)) == 1 then return false end
  if not has_room(owner, most) then return 'full' end
  if over_quota(accounts(owner), cjson.decode(quotas), #record) then return 'key' end
  charge(accounts(owner), id, #record, FOR_EVER)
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
  redis.call('ZREM', ended_jobs_key(), id)
  return open(id)
end

function transitions.cancel(id)
  if is_open(id) then close(id, 'cancelled') end
end

function transitions.delete(id, seconds)
  redis.call('SREM', open_jobs_key(), id)
  refund(accounts(owner_of(id)), id)
  rewrite_within(seconds)
  redis.call('ZREM', index_key(owner_of(id)), id)
  redis.call('ZREM', ended_jobs_key(), id)
  return redis.call('DEL', job_key(id), leases_key(id), shards_key(id))
end

function transitions.join(id, lease, pool)
  if not is_open(id) or get(id, 'pool') ~= pool then return false end
  set(id, 'status', 'running', 'called', '', 'joined_at', now)
  -- Time with no worker says nothing about the pace.
  if redis.call('EXISTS', leases_key(id)) == 0 then redis.call('HDEL', job_key(id), 'paced_at') end
  redis.call('ZADD', leases_key(id), now + LEASE, lease)
  return {get(id, 'record'), get(id, 'created_at'), owner_of(id), get(id, 'request')}
end

function transitions.renew(id, lease)
  if not is_held(id, lease) then return 0 end
  redis.call('ZADD', leases_key(id), now + LEASE, lease)
  return 1
end

function transitions.leave(id, lease)
  redis.call('ZREM', leases_key(id), lease)
end

-- Records the shard just `finished`, if any, and finds the next of `stage` (JSON) to work on.
-- Returns 'complete', 'leave' or that shard's index, and then a pool to notify for help.
function transitions.claim(id, lease, pool, stage, finished)
  if not is_held(id, lease) then return {'leave', ''} end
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
    elseif holder == lease or not (holder and is_held(id, holder)) then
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
    return {'leave', notify(id)}
  end
  redis.call('HSET', shards_key(id), stage.shards[free[1]], lease)
  return {free[1] - 1, #free > 1 and notify(id) or ''}
end

function transitions.finish(id, lease, status, field, data)
  if not is_held(id, lease) then return 0 end
  close(id, status, field, data)
  return 1
end

-- Ends lapsed leases. Returns {id, pool} for each job that needs a worker and may not get one.
function transitions.reap(_, problem)
  local needed, before = {}, has_watched('jobs', LEASE) and now or 0
  for _, id in ipairs(redis.call('SMEMBERS', open_jobs_key())) do
    local lapsed = redis.call('ZREMRANGEBYSCORE', leases_key(id), '-inf', before) > 0
    if lapsed and redis.call('HINCRBY', job_key(id), 'deaths', 1) >= MAX_DEATHS then
      close(id, 'failed', 'error', problem)
    elseif lapsed or redis.call('EXISTS', leases_key(id)) == 0 then
      local pool = get(id, 'pool')
      if notify(id) ~= '' or redis.call('EXISTS', pool_queue_key(pool)) == 0 then
        table.insert(needed, {id, pool})
      end
    end
  end
  return needed
end

-- Returns the ids of some jobs that ended over `ttl` seconds ago.
function transitions.expired(_, ttl)
  return redis.call('ZRANGEBYSCORE', ended_jobs_key(), '-inf', now - ttl, 'LIMIT', 0, 20)
end

-- Returns {pool, status, leases} for each open job.
function transitions.census()
  local jobs = {}
  for n, id in ipairs(redis.call('SMEMBERS', open_jobs_key())) do
    jobs[n] = {get(id, 'pool'), get(id, 'status'), redis.call('ZCARD', leases_key(id))}
  end
  return jobs
end
