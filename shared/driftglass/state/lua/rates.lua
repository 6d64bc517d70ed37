-- Rate limits. A bucket's minute starts with its first request.

-- Takes a request from every bucket (name, limit, name, ...) or from none. If one is spent, returns
-- its place in the list and the milliseconds that it has left.
function transitions.spend(...)
  local given = {...}
  for n = 1, #given, 2 do
    if tonumber(redis.call('GET', given[n]) or 0) >= tonumber(given[n + 1]) then
      return {(n - 1) / 2, redis.call('PTTL', given[n])}
    end
  end
  for n = 1, #given, 2 do
    if redis.call('INCR', given[n]) == 1 then redis.call('EXPIRE', given[n], 60) end
  end
end
