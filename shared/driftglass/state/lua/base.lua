-- What every script begins with. A transition is atomic, and safe to repeat if its answer is lost.
-- Times are in seconds, by Redis's clock. The functions that name keys come from `keys.py`.

local clock = redis.call('TIME')
local now = clock[1] + clock[2] / 1e6
local stamp = string.format('%.6f', now)

local transitions = {}

-- A fleet-wide counter, by its name and labels.
local function count(...) redis.call('HINCRBY', counts_key(), table.concat({...}, ' '), 1) end

-- Keeps a key for at least so many seconds.
local function outlive(key, seconds)
  if redis.call('TTL', key) < tonumber(seconds) then redis.call('EXPIRE', key, seconds) end
end

-- Brings the next rewrite of the append-only file forward, since deleted text stays until then.
local function rewrite_within(seconds)
  if redis.call('TTL', rewritten_key()) > tonumber(seconds) then
    redis.call('EXPIRE', rewritten_key(), seconds)
  end
end

-- Whether a reaper has been looking for `seconds` with no break. After a break, as when Redis was
-- away, a lapsed lease says nothing about its worker.
local function has_watched(name, seconds)
  local key = reaper_key(name)
  local last, since = unpack(redis.call('HMGET', key, 'last', 'since'))
  if not last or now - last > 3 then since = now end
  redis.call('HSET', key, 'last', now, 'since', since)
  return now - since >= seconds
end
