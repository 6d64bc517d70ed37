-- A session's flags, each of which is one episode, and the anonymous counts that outlive them.

local GRAVITY = {danger = 4, reply = 3, minor = 2, drift = 1}
local URGENT = {danger = true, reply = true}  -- New evidence opens one of these again.
local EPISODE_TURNS, DAY = 5, 86400
local MOST_COUNTS = 5000  -- In a day. Any more personas are counted together.
local today = math.floor(now / DAY)

local function flags_of(session)
  local flags = redis.call('HVALS', flags_key(session))
  for n, stored in ipairs(flags) do flags[n] = cjson.decode(stored) end
  return flags
end

local function keep_flag(session, flag)
  redis.call('HSET', flags_key(session), flag.id, cjson.encode(flag))
end

local function add_count(session, day, name, change)
  local owner, persona = unpack(redis.call('HMGET', session_key(session), 'owner', 'persona'))
  local key, field = daily_key(owner, day), name .. ' ' .. (persona or '')
  if redis.call('HEXISTS', key, field) == 0 and redis.call('HLEN', key) >= MOST_COUNTS then
    field = name .. ' (others)'
  end
  redis.call('HINCRBY', key, field, change)
  redis.call('ZADD', days_key(owner), day, day)
end

-- Counts a session on the day of its first turn, with each kind of flag that was not mistaken.
local function tally(session)
  local day, tallied, textless =
    unpack(redis.call('HMGET', session_key(session), 'day', 'tallied', 'textless'))
  if textless then return end
  local was, is = cjson.decode(tallied or '{}'), {sessions = 1}
  for _, flag in ipairs(flags_of(session)) do
    if flag.state ~= 'mistaken' then is.any, is[flag.kind] = 1, 1 end
  end
  for _, name in ipairs({'sessions', 'any', 'danger', 'reply', 'minor', 'drift'}) do
    local change = (is[name] or 0) - (was[name] or 0)
    if change ~= 0 then add_count(session, day or today, name, change) end
  end
  redis.call('HSET', session_key(session), 'day', day or today, 'tallied', cjson.encode(is))
end

-- Lists a session in the indexes of its flags as they are now.
local function refile(session)
  local filed, updated = unpack(redis.call('HMGET', session_key(session), 'filed', 'updated_at'))
  local own, ttl = owner_index(session), redis.call('TTL', session_key(session)) + 1
  for ending in (filed or ''):gmatch('%S+') do redis.call('ZREM', own .. ':' .. ending, session) end
  local scores, endings = {}, {}
  for _, flag in ipairs(flags_of(session)) do
    for _, state in ipairs({'any', flag.state}) do
      local worst, score = 'worst:' .. state, GRAVITY[flag.kind] * 1e9 + flag.raised_at
      scores['flag:' .. state .. ':any'] = updated
      scores['flag:' .. state .. ':' .. flag.kind] = updated
      scores[worst] = math.max(scores[worst] or 0, score)
    end
  end
  for ending, score in pairs(scores) do
    local index = own .. ':' .. ending
    redis.call('ZADD', index, string.format('%.6f', score), session)
    outlive(index, ttl)
    prune(index)
    table.insert(endings, ending)
  end
  redis.call('HSET', session_key(session), 'filed', table.concat(endings, ' '))
  redis.call('EXPIRE', flags_key(session), ttl)
end

-- The flag whose episode goes on at this turn. A user stays a minor, and danger is new each day.
local function episode(session, raised, turn)
  for _, flag in ipairs(flags_of(session)) do
    local near = turn >= flag.turn - EPISODE_TURNS and turn <= flag.last_turn + EPISODE_TURNS
    local lapsed = URGENT[flag.kind] and turn > flag.last_turn and now - flag.raised_at > DAY
    local same = flag.kind == raised.kind and flag.name == raised.name
    if same and (flag.kind == 'minor' or (near and not lapsed)) then return flag end
  end
end

-- Adds what a turn raised to its episodes. A new one adds to each of the `referral` counts if it is
-- danger, and queues its `alert` if it has one.
local function raise(session, turn, each, referral, anew)
  for _, raised in ipairs(each) do
    local flag = episode(session, raised, turn)
    if not flag then
      flag = {
        format = 1, id = table.concat({raised.kind, raised.name, turn}, '-'), kind = raised.kind,
        name = raised.name, score = 0, turn = turn, last_turn = turn, state = 'open',
        created_at = stamp, raised_at = stamp,
      }
      if raised.alert then redis.call('ZADD', outbox_key(), now, raised.alert) end
      for _, name in ipairs(raised.kind == 'danger' and referral or {}) do
        add_count(session, today, name, 1)
      end
    elseif anew or turn > flag.last_turn then
      flag.last_turn, flag.raised_at = math.max(flag.last_turn, turn), stamp
      if URGENT[flag.kind] then flag.state = 'open' end
    end
    flag.score = math.max(flag.score, raised.score)
    keep_flag(session, flag)
  end
end

-- Gives a fork the reviews of the flags that it shares with the session that it was made from.
local function inherit_reviews(session, parent)
  for _, old in ipairs(flags_of(parent)) do
    local own = redis.call('HGET', flags_key(session), old.id)
    if own then
      old.last_turn, old.raised_at = cjson.decode(own).last_turn, stamp
      keep_flag(session, old)
    end
  end
end

-- Raises a live turn's flags. A turn that is taken again, or by another worker, adds none twice.
function transitions.flag(session, turn, each, anew)
  if redis.call('EXISTS', session_key(session)) == 0 then return end
  raise(session, tonumber(turn), cjson.decode(each), {'referrals'}, anew == '1')
  refile(session)
  tally(session)
end

-- Sets a flag's fields to a reviewer's, and returns it. A replaced note is deleted text.
function transitions.review(session, id, fields, seconds)
  local stored = redis.call('HGET', flags_key(session), id)
  if not stored or redis.call('EXISTS', session_key(session)) == 0 then return false end
  local flag = cjson.decode(stored)
  if flag.note then rewrite_within(seconds) end
  for name, value in pairs(cjson.decode(fields)) do flag[name] = value end
  flag.reviewed_at = stamp
  keep_flag(session, flag)
  refile(session)
  tally(session)
  return cjson.encode(flag)
end
