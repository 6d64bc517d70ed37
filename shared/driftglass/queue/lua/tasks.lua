-- A task goes queued -> running -> done, and back to queued if its worker stops. Each claim has its
-- own *fence*, and only the latest may write.

local LEASE = 7
local SUSPECT = 2  -- After this many workers have died under a task, it runs alone.
local KEEP_CLAIM = 60  -- Longer than a connection takes to retry.
local KEEP_EVENTS = 600
local KEEP_TURN_TASK = 86400
local LAST_EVENTS = {
  turn = true, replied = true, scores = true, explained = true, verdict = true, error = true,
}

local function holds(id, fence) return get(id, 'state') == 'running' and get(id, 'fence') == fence end

-- A session's unfinished task. One that expired while no reaper was running does not count.
local function pending(session)
  local id = redis.call('HGET', session_key(session), 'pending')
  return id and get(id, 'state') and id
end

-- Appends events of one name as one stream entry, a line each, numbered as the last of them.
local function append(id, name, lines)
  local number = redis.call('HINCRBY', task_key(id), 'events', #lines)
  redis.call('XADD', events_key(id), '0-' .. number, 'name', name, 'data', table.concat(lines, '\n'))
  if number == #lines then redis.call('EXPIRE', events_key(id), redis.call('TTL', task_key(id))) end
  redis.call('PUBLISH', notify_key(), id)
end

local function close(id, name, data)
  append(id, name, {data})
  local session, keep = get(id, 'session'), KEEP_EVENTS
  if session and redis.call('EXISTS', session_key(session)) == 1 then
    local ttl = tonumber(get(id, 'session_ttl'))
    keep = math.min(KEEP_TURN_TASK, ttl)
    redis.call('HDEL', session_key(session), 'pending')
    touch(session, ttl)
    charge(payers_of(session), id, #data, keep)
  end
  vacate(id)
  count('tasks', get(id, 'profile'), name == 'error' and cjson.decode(data).code or 'ok')
  redis.call('HSET', task_key(id), 'state', 'done', 'name', name, 'data', data)
  redis.call('HDEL', task_key(id), 'spec')
  redis.call('EXPIRE', task_key(id), keep)
  redis.call('EXPIRE', events_key(id), math.min(KEEP_EVENTS, keep))
end

-- Adds a turn to the history, replacing any at its index. No other code adds one.
local function commit(id, turn)
  local session = get(id, 'session')
  local bytes, read = bytes_of(session) + #turn, cjson.decode(turn)
  if redis.call('LLEN', turns_key(session)) == read.index then
    bytes = bytes - #redis.call('RPOP', turns_key(session))
  end
  redis.call('RPUSH', turns_key(session), turn)
  redis.call('HSET', session_key(session), 'worker', get(id, 'worker'), 'bytes', bytes)
  note_worst(session, read)
  if redis.call('HEXISTS', session_key(session), 'day') == 0 then tally(session) end
end

local function requeue(id, cause)
  count('takeovers', get(id, 'profile'), cause)
  redis.call('HDEL', task_key(id), 'fence', 'alone')
  enqueue(id, true)
end

local function lose_worker(id, crashed)
  if get(id, 'alone') then return close(id, 'error', crashed) end
  redis.call('HINCRBY', task_key(id), 'deaths', 1)
  requeue(id, 'died')
end

-- Queues a task on its `terms`, unless there is no room for it or `payers` could not store it.
local function submit(id, spec, terms, payers)
  local refused = terms.quotas and over_quota(payers, terms.quotas, #spec)
    or refusal(terms.profile, terms.lane, terms.places)
  if refused then return {refused} end
  redis.call('HSET', task_key(id), 'spec', spec, 'profile', terms.profile, 'owner', terms.owner,
    'lane', terms.lane, 'request', terms.request, 'queued_at', now, 'deadline', now + terms.timeout)
  redis.call('EXPIRE', task_key(id), math.ceil(terms.timeout) + KEEP_EVENTS)
  enqueue(id)
  return {'new', id}
end

-- Queues a task that only its gateway can collect. It lasts while that one waits for it.
function transitions.submit(id, spec, terms)
  if get(id, 'state') then return {'new', id} end
  terms = cjson.decode(terms)
  local outcome = submit(id, spec, terms, accounts(terms.owner, terms.user))
  if outcome[1] ~= 'new' then return outcome end
  redis.call('ZADD', awaited_key(), now, id)
  if terms.user ~= '' then
    redis.call('HSET', task_key(id), 'user', terms.user)
    list_for_user(id, terms.owner, terms.user, redis.call('TTL', task_key(id)))
  end
  return outcome
end

function transitions.submit_turn(id, spec, terms, session, ttl, key, fingerprint)
  if get(id, 'state') then return {'new', id} end
  terms = cjson.decode(terms)
  local profile, timeout = terms.profile, terms.timeout
  local record = redis.call('HGET', session_key(session), 'record')
  if not record then return {'missing'} end
  local earlier = key ~= '' and redis.call('GET', retry_key(session, key))
  if earlier and get(earlier, 'state') and get(earlier, 'name') ~= 'error' then
    return {get(earlier, 'fingerprint') == fingerprint and 'repeat' or 'mismatch', earlier}
  end
  -- It may have just been moved to another profile.
  if pending(session) or cjson.decode(record).profile ~= profile then return {'busy'} end

  local outcome = submit(id, spec, terms, payers_of(session))
  if outcome[1] ~= 'new' then return outcome end
  redis.call('HSET', task_key(id), 'session', session, 'session_ttl', ttl,
    'fingerprint', fingerprint)
  redis.call('HSET', session_key(session), 'pending', id, 'last', id)
  redis.call('SADD', session_tasks_key(session), id)
  if key ~= '' then
    redis.call('SET', retry_key(session, key), id, 'EX', KEEP_TURN_TASK + math.ceil(timeout))
  end
  touch(session, ttl + math.ceil(timeout) + LEASE)  -- It must not expire under its own turn.
  return outcome
end

-- Takes the task that should go next, and returns it as JSON with the events that it has so far.
-- Repeated with the same fence, it returns the same task and takes no other.
function transitions.claim(notified, profile, worker, fence, full)
  local repeated = redis.call('GET', claim_key(fence))
  local id = repeated or choose(profile, notified, cjson.decode(full))
  if not id or (repeated and not holds(id, fence)) then return false end
  redis.call('SET', claim_key(fence), id, 'EX', KEEP_CLAIM)
  dequeue(id)
  local waited = not get(id, 'worker') and now - get(id, 'queued_at')
  redis.call('HSET', task_key(id), 'state', 'running', 'worker', worker, 'fence', fence)
  redis.call('ZADD', due_key(), now + LEASE, id)
  local task = {
    id = id, payload = get(id, 'spec'), request = get(id, 'request'),
    lane = select(2, place_of(id)),
    seconds_left = get(id, 'deadline') - now, waited = waited or nil,
    suspect = tonumber(get(id, 'deaths') or 0) >= SUSPECT,
  }
  return {cjson.encode(task), redis.call('XRANGE', events_key(id), '-', '+')}
end

-- Renews the lease, and adds the events (name, data, name, ...) that follow number `after`.
-- Returns how many the task has, and whether to go 'on', 'cancel' or leave it as 'over'.
function transitions.write(id, fence, after, ...)
  local stored = tonumber(get(id, 'events') or 0)
  if not holds(id, fence) then return {stored, 'over'} end
  redis.call('ZADD', due_key(), now + LEASE, id)
  -- Any that it has are passed over. If a failover has lost some, the worker sends them again.
  local given, lines = stored >= tonumber(after) and {...} or {}, {}
  for n = 2 * math.max(0, stored - after) + 1, #given, 2 do
    local name, data = given[n], given[n + 1]
    stored = stored + 1
    if LAST_EVENTS[name] then
      if name == 'turn' then commit(id, data) end
      close(id, name, data)
      return {stored, 'over'}
    end
    table.insert(lines, data)
    if given[n + 2] ~= name then
      append(id, name, lines)
      lines = {}
    end
  end
  return {stored, get(id, 'cancel') and 'cancel' or 'on'}
end

-- Says that a suspect now has its worker to itself, so that a crash would be its own doing.
function transitions.isolate(id, fence)
  if holds(id, fence) then redis.call('HSET', task_key(id), 'alone', 1) end
end

-- Gives a task back. If `crashed` (the problem to report) is given, it counts as a worker's death.
function transitions.release(id, fence, crashed)
  if not holds(id, fence) then return end
  if crashed then lose_worker(id, crashed) else requeue(id, 'drained') end
end

-- Counts a task's guard event, and queues its `body` for the webhook, once whoever runs it.
function transitions.alert(id, body, ...)
  if not get(id, 'state') or redis.call('HSETNX', task_key(id), 'alerted', 1) == 0 then return end
  for _, labels in ipairs({...}) do redis.call('HINCRBY', guard_counts_key(), labels, 1) end
  if body ~= '' then redis.call('ZADD', outbox_key(), now, body) end
end

-- Deletes a task that has no session, once it has been collected or nobody waits for it.
function transitions.discard(id)
  local state = get(id, 'state')
  if state and state ~= 'done' then count('tasks', get(id, 'profile'), 'cancelled') end
  forget(id)
end

-- Cancels a session's turn, and returns its task. One that is between two workers is left for the
-- next, which saves its words.
function transitions.cancel(session, problem)
  local id = pending(session)
  if id and get(id, 'state') == 'queued' and not get(id, 'events') then
    close(id, 'error', problem)
  elseif id then
    redis.call('HSET', task_key(id), 'cancel', 1)
  end
  return id
end

function transitions.fail_all(problem)
  for _, id in ipairs(redis.call('ZRANGE', due_key(), 0, -1)) do
    if get(id, 'state') then close(id, 'error', problem) end
  end
end

-- Fails the tasks that are out of time, takes back those whose worker is silent, and discards those
-- whose gateway is. `followed` lists the tasks that this gateway waits for.
function transitions.reap(crashed, late, followed)
  local trust_leases = has_watched('tasks', LEASE)
  for _, id in ipairs(cjson.decode(followed)) do redis.call('ZADD', awaited_key(), 'XX', now, id) end
  if trust_leases then
    local unwanted = redis.call('ZRANGEBYSCORE', awaited_key(), 0, now - LEASE, 'LIMIT', 0, 1000)
    for _, id in ipairs(unwanted) do transitions.discard(id) end
  end
  for _, id in ipairs(redis.call('ZRANGEBYSCORE', due_key(), '-inf', now, 'LIMIT', 0, 1000)) do
    local state = get(id, 'state')
    if not state then
      redis.call('ZREM', due_key(), id)
    elseif tonumber(get(id, 'deadline')) <= now then
      close(id, 'error', late)
    elseif trust_leases then
      lose_worker(id, crashed)
    end
  end
  return notifications_needed()
end
