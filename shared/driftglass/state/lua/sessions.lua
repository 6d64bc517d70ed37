-- Sessions, and the indexes that list them.

local function indexes(session)
  local owner, user = unpack(redis.call('HMGET', session_key(session), 'owner', 'user'))
  local own = owner and owner ~= '' and sessions_key(owner) or sessions_key()
  return {own, user and own .. ':user:' .. user or nil}
end

local function touch(session, ttl)
  redis.call('HSET', session_key(session), 'updated_at', stamp, 'expires_at', now + ttl)
  for _, key in ipairs({session_key(session), turns_key(session), session_tasks_key(session)}) do
    redis.call('EXPIRE', key, ttl)
  end
  for _, index in ipairs(indexes(session)) do
    redis.call('ZADD', index, stamp, session)
    -- An index outlives its sessions.
    if redis.call('TTL', index) < tonumber(ttl) then redis.call('EXPIRE', index, ttl) end
  end
end

local function set_turns(session, turns)
  redis.call('DEL', turns_key(session))
  for _, turn in ipairs(turns) do redis.call('RPUSH', turns_key(session), turn) end
end

-- Stores a new session. `user` is a digest. `turns` is a JSON list of JSON texts.
function transitions.create(session, ttl, record, worker, owner, user, turns)
  redis.call('HSET', session_key(session), 'record', record, 'worker', worker, 'owner', owner)
  if user ~= '' then redis.call('HSET', session_key(session), 'user', user) end
  set_turns(session, cjson.decode(turns))
  touch(session, ttl)
  -- Redis drops an expired session itself, but not its entries.
  for _, index in ipairs(indexes(session)) do
    for _, old in ipairs(redis.call('ZRANGE', index, 0, 3)) do
      if redis.call('EXISTS', session_key(old)) == 0 then redis.call('ZREM', index, old) end
    end
  end
end

-- Replaces the record and turns. Returns 0 if the session changed since `seen` or is taking a turn.
function transitions.replace(session, seen, record, turns)
  local updated, pending = unpack(redis.call('HMGET', session_key(session), 'updated_at', 'pending'))
  if updated ~= seen or pending then return 0 end
  redis.call('HSET', session_key(session), 'record', record, 'worker', '')
  set_turns(session, cjson.decode(turns))
  redis.call('EXPIRE', turns_key(session), redis.call('TTL', session_key(session)) + 1)
  return 1
end

-- Replaces a session's token. An empty digest matches no token.
function transitions.set_token(session, digest)
  if redis.call('EXISTS', session_key(session)) == 0 then return 0 end
  redis.call('HSET', session_key(session), 'token', digest)
  return 1
end

-- Takes a task out of every queue.
local function vacate(id)
  local profile, owner = unpack(redis.call('HMGET', task_key(id), 'profile', 'owner'))
  if not profile then return end
  local queues = {waiting_key(profile, owner), unfinished_key(profile, owner), unfinished_key(profile)}
  for _, key in ipairs({due_key(), unpack(queues)}) do redis.call('ZREM', key, id) end
end

-- Deletes a session, and has the append-only file rewritten within `seconds`. It frees memory
-- first, so it works when Redis is full.
function transitions.delete(session, seconds)
  for _, id in ipairs(redis.call('SMEMBERS', session_tasks_key(session))) do
    vacate(id)
    redis.call('DEL', task_key(id), events_key(id))
    redis.call('PUBLISH', notify_key(), id)
  end
  for _, index in ipairs(indexes(session)) do redis.call('ZREM', index, session) end
  redis.call('DEL', turns_key(session), session_tasks_key(session))
  rewrite_within(seconds)
  return redis.call('DEL', session_key(session))
end
