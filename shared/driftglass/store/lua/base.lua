-- What every script begins with. A transition is atomic, and safe to repeat if its answer is lost.
-- Times are in seconds, by Redis's clock.

local clock = redis.call('TIME')
local now = clock[1] + clock[2] / 1e6
local stamp = string.format('%.6f', now)

local transitions = {}

-- The name of an index, narrowed by the parts that are not empty.
local function within(name, ...)
  for _, part in ipairs({...}) do
    if part ~= '' then name = name .. ':' .. part end
  end
  return name
end

-- A fleet-wide counter, by its name and labels.
local function count(...) redis.call('HINCRBY', 'dg:counts', table.concat({...}, ' '), 1) end

-- What was deleted stays in the append-only file until it is rewritten.
local function rewrite_within(seconds)
  if redis.call('TTL', 'dg:rewritten') > tonumber(seconds) then
    redis.call('EXPIRE', 'dg:rewritten', seconds)
  end
end

-- Whether a reaper has been looking for `seconds` with no break. After a break, as when Redis was
-- away, a lapsed lease says nothing about its worker.
local function has_watched(name, seconds)
  local key = 'dg:watch:' .. name
  local last, since = unpack(redis.call('HMGET', key, 'last', 'since'))
  if not last or now - last > 3 then since = now end
  redis.call('HSET', key, 'last', now, 'since', since)
  return now - since >= seconds
end
