-- Studies and their participants. None of it expires.

local function exists(study) return redis.call('HEXISTS', studies_key(), study) == 1 end

function transitions.add(study, record, owner, quotas)
  if exists(study) then return end
  if over_quota(accounts(owner), cjson.decode(quotas), #record) then return 'key' end
  redis.call('HSET', studies_key(), study, record)
  charge(accounts(owner), study, #record, FOR_EVER)
end

function transitions.update(study, record)
  if exists(study) then redis.call('HSET', studies_key(), study, record) end
end

-- Each of `choices` is a cell with a record for it, and the earlier wins a tie. The emptiest
-- condition is chosen, then its emptier order, then the order that is emptier overall.
local function emptiest(study, choices)
  local own, conditions, orders = {}, {}, {}
  for n, choice in ipairs(choices) do
    own[n] = tonumber(redis.call('HGET', study_key(study, 'counts'), choice.cell) or 0)
    conditions[choice.condition] = (conditions[choice.condition] or 0) + own[n]
    orders[choice.first] = (orders[choice.first] or 0) + own[n]
  end
  local best, least
  for n, choice in ipairs(choices) do
    local load = conditions[choice.condition] * 1e8 + own[n] * 1e4 + orders[choice.first]
    if not least or load < least then best, least = choice, load end
  end
  return best
end

-- Enrols someone, and returns {outcome, id}. `person` is their first outside id's digest, or empty.
function transitions.enrol(study, id, person, outside, capacity, choices)
  if not exists(study) then return {'missing'} end
  if redis.call('HEXISTS', study_key(study, 'participants'), id) == 1 then return {'in', id} end
  local earlier = person ~= '' and redis.call('HGET', study_key(study, 'people'), person)
  if earlier then
    local same = redis.call('HGET', study_key(study, 'outside'), earlier) == outside
    return {same and 'in' or 'again', earlier}
  end
  if redis.call('HLEN', study_key(study, 'participants')) >= tonumber(capacity) then return {'full'} end

  local choice = emptiest(study, cjson.decode(choices))
  redis.call('HINCRBY', study_key(study, 'counts'), choice.cell, 1)
  redis.call('HSET', study_key(study, 'participants'), id, choice.record)
  redis.call('HSET', study_key(study, 'outside'), id, outside)
  if person ~= '' then redis.call('HSET', study_key(study, 'people'), person, id) end
  return {'in', id}
end

-- Adds a token. The newest eight all work, so that a second tab does not shut out the first.
function transitions.add_token(study, id, digest)
  if redis.call('HEXISTS', study_key(study, 'participants'), id) == 0 then return end
  local earlier = redis.call('HGET', study_key(study, 'tokens'), id) or ''
  redis.call('HSET', study_key(study, 'tokens'), id, string.sub(digest .. ' ' .. earlier, 1, 65 * 8))
end

-- Stores a participant's record. Returns 0 if they have moved on from `version` or have withdrawn.
function transitions.save(study, id, version, record)
  local stored = redis.call('HGET', study_key(study, 'participants'), id)
  if stored == record then return 1 end
  if not stored or cjson.decode(stored).version ~= tonumber(version) then return 0 end
  redis.call('HSET', study_key(study, 'participants'), id, record)
  return 1
end

function transitions.withdraw(study, id, person, cell, seconds)
  if redis.call('HDEL', study_key(study, 'participants'), id) == 0 then return end
  redis.call('HDEL', study_key(study, 'outside'), id)
  redis.call('HDEL', study_key(study, 'tokens'), id)
  redis.call('HDEL', study_key(study, 'people'), person)
  redis.call('HINCRBY', study_key(study, 'counts'), cell, -1)
  redis.call('HINCRBY', study_key(study, 'counts'), 'withdrawn', 1)
  rewrite_within(seconds)
end

function transitions.delete(study, owner, seconds)
  for _, part in ipairs({'participants', 'outside', 'tokens', 'people', 'counts'}) do
    redis.call('DEL', study_key(study, part))
  end
  redis.call('HDEL', studies_key(), study)
  refund(accounts(owner), study)
  rewrite_within(seconds)
end
