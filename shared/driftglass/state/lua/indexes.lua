-- The sorted sets that list an owner's sessions by their last change. The owner's own key has all
-- that have text. Below it are `user:DIGEST`, `label:DIGEST` and `flag:STATE:KIND`, in which either
-- part may be 'any'. `worst:STATE` is sorted by the gravest flag instead, and then by the newest.

local SCANNED = 1000

local function owner_index(session)
  local owner = redis.call('HGET', session_key(session), 'owner')
  return owner and owner ~= '' and sessions_key(owner) or sessions_key()
end

-- A session's indexes by time, and those by gravity. Its hash lists their ends.
local function indexes(session)
  local user, labels, filed, textless =
    unpack(redis.call('HMGET', session_key(session), 'user', 'labels', 'filed', 'textless'))
  local own = owner_index(session)
  local by_time, by_gravity = textless and {} or {own}, {}
  if user then table.insert(by_time, own .. ':user:' .. user) end
  for ending in ((labels or '') .. ' ' .. (filed or '')):gmatch('%S+') do
    table.insert(ending:find('^worst') and by_gravity or by_time, own .. ':' .. ending)
  end
  return by_time, by_gravity
end

-- Redis drops an expired session itself, but not its entries.
local function prune(index)
  for _, old in ipairs(redis.call('ZRANGE', index, 0, 3)) do
    if redis.call('EXISTS', session_key(old)) == 0 then redis.call('ZREM', index, old) end
  end
end

local function unlist(session)
  for _, some in ipairs({indexes(session)}) do
    for _, index in ipairs(some) do redis.call('ZREM', index, session) end
  end
end

-- Looks through part of an index, from the score `high` down to `low`, for `most` sessions that
-- pass a filter. Returns their ids and scores, and the score to go on from if there is more.
function transitions.find(index, high, low, most, filter)
  filter = cjson.decode(filter)
  local rows = redis.call('ZREVRANGEBYSCORE', index, high, low, 'WITHSCORES', 'LIMIT', 0, SCANNED)
  local ids, failed, found = {}, {}, {}
  for n = 1, #rows, 2 do table.insert(ids, rows[n]) end
  for other, wanted in pairs(#ids > 0 and filter.indexes or {}) do
    for n, score in ipairs(redis.call('ZMSCORE', other, unpack(ids))) do
      failed[n] = failed[n] or (score ~= false) ~= wanted
    end
  end
  for n, id in ipairs(ids) do
    if not failed[n] then
      local updated, textless = unpack(redis.call('HMGET', session_key(id), 'updated_at', 'textless'))
      local time = tonumber(updated)
      if not time then
        redis.call('ZREM', index, id)
      elseif time >= filter.since and time < filter.before and (filter.textless or not textless) then
        table.insert(found, {id, rows[2 * n]})
        if #found == tonumber(most) then return {found} end
      end
    end
  end
  return {found, #ids == SCANNED and rows[#rows] or nil}
end
