-- Sessions, and the indexes that list them.

local function indexes(session)
  local owner, user = unpack(redis.call('HMGET', session_key(session), 'owner', 'user'))
  local own = owner and owner ~= '' and sessions_key(owner) or sessions_key()
  return {own, user and own .. ':user:' .. user or nil}
end

local function payers_of(session)
  local owner, user = unpack(redis.call('HMGET', session_key(session), 'owner', 'user'))
  return accounts(owner, user, session)
end

-- The size of a session's record and turns. It is counted once, and then kept up to date.
local function bytes_of(session)
  if redis.call('HEXISTS', session_key(session), 'bytes') == 0 then
    local turns = table.concat(redis.call('LRANGE', turns_key(session), 0, -1))
    local record = redis.call('HSTRLEN', session_key(session), 'record')
    redis.call('HSET', session_key(session), 'bytes', record + #turns)
  end
  return tonumber(redis.call('HGET', session_key(session), 'bytes'))
end

local function touch(session, ttl)
  charge(payers_of(session), session, bytes_of(session), ttl)
  redis.call('HSET', session_key(session), 'updated_at', stamp, 'expires_at', now + ttl)
  for _, key in ipairs({session_key(session), turns_key(session), session_tasks_key(session)}) do
    redis.call('EXPIRE', key, ttl)
  end
  for _, index in ipairs(indexes(session)) do
    redis.call('ZADD', index, stamp, session)
    outlive(index, ttl)
  end
end

local function set_turns(session, turns)
  redis.call('DEL', turns_key(session))
  redis.call('HDEL', session_key(session), 'bytes')
  for _, turn in ipairs(turns) do redis.call('RPUSH', turns_key(session), turn) end
end

-- Stores a new session. `user` is a digest. `turns` is a JSON list of JSON texts. `source` is the
-- key of the task or session that its text came from. Returns why it was refused, if it was.
function transitions.create(session, ttl, record, worker, owner, user, turns, source, quotas)
  if redis.call('EXISTS', session_key(session)) == 1 then return end
  if redis.call('EXISTS', source) == 0 then return 'missing' end
  local over = over_quota(accounts(owner, user), cjson.decode(quotas), #record + #turns)
  if over then return over end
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

-- The sets that count a task as unfinished. Its lane is its owner, after 'bulk:' if it is bulk.
local function open_keys(profile, lane)
  local bulk = lane:find('^bulk:') and unfinished_key(profile, 'bulk') or nil
  return {unfinished_key(profile), unfinished_key(profile, lane), bulk}
end

local function place_of(id)
  local profile, lane, owner = unpack(redis.call('HMGET', task_key(id), 'profile', 'lane', 'owner'))
  return profile, lane or owner
end

-- Takes a task out of every queue.
local function vacate(id)
  local profile, lane = place_of(id)
  if not profile then return end
  for _, key in ipairs({due_key(), waiting_key(profile, lane), unpack(open_keys(profile, lane))}) do
    redis.call('ZREM', key, id)
  end
end

-- Deletes a task. A worker that has it stops at its next write.
local function forget(id)
  local owner, user = unpack(redis.call('HMGET', task_key(id), 'owner', 'user'))
  vacate(id)
  redis.call('ZREM', awaited_key(), id)
  if user then redis.call('ZREM', user_tasks_key(owner, user), id) end
  redis.call('DEL', task_key(id), events_key(id), call_key(id))
  redis.call('PUBLISH', notify_key(), id)
end

-- Has something deleted with its user, for so many seconds.
local function list_for_user(id, owner, user, seconds)
  local key = user_tasks_key(owner, user)
  redis.call('ZREMRANGEBYSCORE', key, '-inf', now)
  redis.call('ZADD', key, now + seconds, id)
  outlive(key, seconds)
end

function transitions.keep_call(id, call, seconds, owner, user, session, quotas)
  if over_quota(accounts(owner), cjson.decode(quotas), #call) then return 'key' end
  charge(accounts(owner), id, #call, seconds)
  redis.call('SET', call_key(id), call, 'EX', seconds)
  if user ~= '' then list_for_user(id, owner, user, seconds) end
  if session ~= '' then
    redis.call('SADD', session_tasks_key(session), id)
    outlive(session_tasks_key(session), seconds)
  end
end

-- Deletes a user's tasks that have no session, such as an import that is still being read.
function transitions.erase_tasks(owner, user, seconds)
  for _, id in ipairs(redis.call('ZRANGE', user_tasks_key(owner, user), 0, -1)) do forget(id) end
  redis.call('DEL', user_tasks_key(owner, user))
  rewrite_within(seconds)
end

-- Deletes a session, and has the append-only file rewritten within `seconds`. It frees memory
-- first, so it works when Redis is full.
function transitions.delete(session, seconds)
  local payers = payers_of(session)
  for _, id in ipairs(redis.call('SMEMBERS', session_tasks_key(session))) do
    forget(id)
    refund(payers, id)
  end
  for _, index in ipairs(indexes(session)) do redis.call('ZREM', index, session) end
  refund(payers, session)
  redis.call('DEL', turns_key(session), session_tasks_key(session))
  rewrite_within(seconds)
  return redis.call('DEL', session_key(session))
end
