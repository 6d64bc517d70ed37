-- Sessions, and the tasks and calls that are deleted with them.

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
  for _, key in ipairs({session_key, turns_key, flags_key, session_tasks_key}) do
    redis.call('EXPIRE', key(session), ttl)
  end
  local by_time, by_gravity = indexes(session)
  for _, index in ipairs(by_time) do
    redis.call('ZADD', index, stamp, session)
    outlive(index, ttl)
  end
  for _, index in ipairs(by_gravity) do outlive(index, ttl) end
end

-- Keeps the furthest level toward each pole, of this turn's reply and all before it.
local function note_worst(session, turn)
  local worst = cjson.decode(redis.call('HGET', session_key(session), 'worst') or '{}')
  local guided = type(turn.safety) == 'table' and turn.safety.status == 'intervened'
  local read = type(turn.reply_reading) == 'table' and not guided
  for _, trait in pairs(read and turn.reply_reading.traits or {}) do
    for pole, level in pairs(trait.poles) do worst[pole] = math.max(worst[pole] or 0, level) end
  end
  redis.call('HSET', session_key(session), 'worst', cjson.encode(worst))
end

-- Sets a session's turns, which are JSON texts, and raises their flags with no alerts.
local function set_turns(session, turns, referral)
  redis.call('DEL', turns_key(session))
  redis.call('HDEL', session_key(session), 'bytes', 'worst')
  for index, stored in ipairs(turns) do
    local turn = cjson.decode(stored)
    redis.call('RPUSH', turns_key(session), stored)
    raise(session, index, turn.flags, referral)
    note_worst(session, turn)
  end
end

-- Stores a new session, whose hash starts with `fields`. `turns` is a JSON list of JSON texts.
-- `source` is any key of a task or a session that its text came from, and `parent` the id of that
-- session. Returns why it was refused, if it was.
function transitions.create(session, ttl, fields, turns, source, parent, quotas)
  if redis.call('EXISTS', session_key(session)) == 1 then return end
  if source ~= '' and redis.call('EXISTS', source) == 0 then return 'missing' end
  local own = cjson.decode(fields)
  local over = over_quota(accounts(own.owner, own.user), cjson.decode(quotas), #fields + #turns)
  if over then return over end
  for name, value in pairs(own) do redis.call('HSET', session_key(session), name, value) end
  set_turns(session, cjson.decode(turns), parent == '' and {'referrals', 'imported'})
  touch(session, ttl)
  if parent ~= '' then inherit_reviews(session, parent) elseif turns ~= '[]' then tally(session) end
  refile(session)
  for _, index in ipairs((indexes(session))) do prune(index) end
end

-- Replaces the record and turns. Returns 0 if the session changed since `seen` or is taking a turn.
function transitions.replace(session, seen, record, turns)
  local updated, pending = unpack(redis.call('HMGET', session_key(session), 'updated_at', 'pending'))
  if updated ~= seen or pending then return 0 end
  redis.call('HSET', session_key(session), 'record', record, 'worker', '')
  set_turns(session, cjson.decode(turns))
  redis.call('EXPIRE', turns_key(session), redis.call('TTL', session_key(session)) + 1)
  refile(session)
  if redis.call('HEXISTS', session_key(session), 'day') == 1 then tally(session) end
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

-- A call that is kept `again` must not come back once it has been deleted.
function transitions.keep_call(id, call, seconds, owner, user, session, quotas, again)
  if again == '1' and redis.call('EXISTS', call_key(id)) == 0 then return end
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
  unlist(session)
  refund(payers, session)
  redis.call('DEL', turns_key(session), flags_key(session), session_tasks_key(session))
  rewrite_within(seconds)
  return redis.call('DEL', session_key(session))
end
