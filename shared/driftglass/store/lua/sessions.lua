-- Sessions, and the indexes that list them.

local function session_key(id) return 'dg:session:' .. id end
local function turns_key(id) return 'dg:turns:' .. id end
local function tasks_key(id) return 'dg:tasks:' .. id end  -- Set: the tasks of a session.

local function indexes(session)
  local owner, user = unpack(redis.call('HMGET', session_key(session), 'owner', 'user'))
  local own = within('dg:sessions', owner or '')
  return {own, user and own .. ':user:' .. user or nil}
end

local function touch(session, ttl)
  redis.call('HSET', session_key(session), 'updated_at', stamp, 'expires_at', now + ttl)
  for _, key in ipairs({session_key(session), turns_key(session), tasks_key(session)}) do
    redis.call('EXPIRE', key, ttl)
  end
  for _, index in ipairs(indexes(session)) do
    -- An index outlives its sessions. One that is stored with no expiry keeps none.
    local left = redis.call('TTL', index)
    redis.call('ZADD', index, stamp, session)
    if left ~= -1 and left < tonumber(ttl) then redis.call('EXPIRE', index, ttl) end
  end
end

local function set_turns(session, turns)
  redis.call('DEL', turns_key(session))
  for _, turn in ipairs(turns) do redis.call('RPUSH', turns_key(session), turn) end
end

-- `user` is a digest. `turns` is a JSON list of JSON texts.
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

-- Returns 1, unless the session has changed since the time `seen` or is taking a turn.
function transitions.replace(session, seen, record, turns)
  local updated, pending = unpack(redis.call('HMGET', session_key(session), 'updated_at', 'pending'))
  if updated ~= seen or pending then return 0 end
  redis.call('HSET', session_key(session), 'record', record, 'worker', '')
  set_turns(session, cjson.decode(turns))
  redis.call('EXPIRE', turns_key(session), redis.call('TTL', session_key(session)) + 1)
  return 1
end

-- An empty digest matches no token.
function transitions.set_token(session, digest)
  if redis.call('EXISTS', session_key(session)) == 0 then return 0 end
  redis.call('HSET', session_key(session), 'token', digest)
  return 1
end
