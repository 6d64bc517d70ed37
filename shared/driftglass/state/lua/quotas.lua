-- What each account stores. An account is an owner, one of its users, or a session with no user.

local OVERHEAD = 1000  -- About what Redis needs for an item beside its text.
local FOR_EVER = 1e9

local function accounts(owner, user, session)
  local own = 'owner:' .. (owner or '')
  if user and user ~= '' then return {own, own .. ':user:' .. user} end
  return {own, session and 'session:' .. session or nil}
end

local function remove_item(account, item)
  local bytes = redis.call('HGET', usage_key(account), item)
  if not bytes then return end
  redis.call('ZREM', lapsing_key(account), item)
  redis.call('HDEL', usage_key(account), item)
  if redis.call('HINCRBY', usage_key(account), 'total', -bytes) <= 0 then
    redis.call('DEL', usage_key(account))
  end
end

local function used(account)
  local lapsed = redis.call('ZRANGEBYSCORE', lapsing_key(account), '-inf', now, 'LIMIT', 0, 500)
  for _, item in ipairs(lapsed) do remove_item(account, item) end
  return tonumber(redis.call('HGET', usage_key(account), 'total') or 0)
end

local function refund(payers, item)
  for _, account in ipairs(payers) do remove_item(account, item) end
end

-- Counts an item for so many seconds, in place of what it counted before.
local function charge(payers, item, bytes, seconds)
  refund(payers, item)
  for _, account in ipairs(payers) do
    local total = used(account) + bytes + OVERHEAD
    redis.call('HSET', usage_key(account), item, bytes + OVERHEAD, 'total', total)
    redis.call('ZADD', lapsing_key(account), now + seconds, item)
    outlive(usage_key(account), seconds)
    outlive(lapsing_key(account), seconds)
  end
end

-- 'key' or 'user', if that one's quota leaves no room for so many bytes. A quota of 0 is none.
local function over_quota(payers, quotas, bytes)
  for n, who in ipairs({'key', 'user'}) do
    if payers[n] and quotas[who] > 0 and used(payers[n]) + bytes > quotas[who] then return who end
  end
end
