/** Inputs or charts of one batch that may be under way at once. It bounds Redis when many wait on one chart. */
const MOST_RUNNING = 2000;

/**
 * What every batch script starts with. KEYS[1] is the root of all batch keys, and ARGV[1] is the batch's id.
 *
 * An item is an input (`12`; `12.3` for an entry of that zip) or a chart (`12-0` for that input's first figure).
 * It is in exactly one place: a waiting list, a running set, or the set of its ending. Hence counts add up.
 *
 * ROOT:ID                  hash: the record, state, limits and totals
 * ROOT:ID:LANE:waiting     list of ranges, "12- 0 3"; LANE is input or chart
 * ROOT:ID:LANE:parked      the same, while restoring
 * ROOT:ID:LANE:running     set
 * ROOT:ID:LANE:ENDING      sorted set, by the cursor of the last change
 * ROOT:ID:doubt            sorted set of the charts that are done
 * ROOT:ID:notes            hash: what an item has added to the totals, so that it can be taken back
 * ROOT:turns:LANE          sorted set of batches with work to admit, by work done over priority
 * ROOT:due                 sorted set of "ID/ITEM" for all that run, by when each was last looked at
 * ROOT:unfinished          set of the batches that are running or paused
 * ROOT:unsaved, :notices   batches to write to storage; webhooks to send
 */
export const PRELUDE = `
local root, id = KEYS[1], ARGV[1]
local LANES = { "input", "chart" }
local clock = redis.call("TIME")
local now = clock[1] * 1000 + math.floor(clock[2] / 1000)

local function key(...) return table.concat({ root, id, ... }, ":") end
local function get(field) return redis.call("HGET", key(), field) end
local function add(field, amount) redis.call("HINCRBY", key(), field, amount) end
local function laneOf(item) return item:find("-", 1, true) and "chart" or "input" end
local function unsaved() redis.call("ZINCRBY", root .. ":unsaved", 1, id) end

-- Cursors follow the clock, so that a rebuilt index never hands out an old one.
local function tick()
  local cursor = math.max((tonumber(get("cursor")) or 0) + 1, now * 1000)
  redis.call("HSET", key(), "cursor", cursor)
  return cursor
end

local function enqueue(lane, prefix, first, count)
  if count <= 0 then return end
  redis.call("RPUSH", key(lane, "waiting"), prefix .. " " .. first .. " " .. (first + count - 1))
  add(lane .. ".total", count)
  add(lane .. ".waiting", count)
end

local function requeue(item, list)
  local prefix, number = item:match("^(.-)(%d+)$")
  redis.call("LPUSH", key(laneOf(item), list), prefix .. " " .. number .. " " .. number)
  add(laneOf(item) .. ".waiting", 1)
end

local function stopRunning(item)
  redis.call("ZREM", root .. ":due", id .. "/" .. item)
  return redis.call("SREM", key(laneOf(item), "running"), item) == 1
end

local function become(state, reason)
  redis.call("HSET", key(), "state", state, "reason", reason or "", "since", now)
  unsaved()
  if state ~= "running" and state ~= "deleted" and get("notify") then
    redis.call("ZADD", root .. ":notices", 0, string.format("%s/%s/%d", id, state, tick()))
  end
  if state == "running" or state == "done" then return end
  for _, lane in ipairs(LANES) do
    for _, item in ipairs(redis.call("SMEMBERS", key(lane, "running"))) do
      redis.call("ZADD", root .. ":due", 0, id .. "/" .. item)
    end
  end
end

local function isIdle(lane) return redis.call("EXISTS", key(lane, "waiting"), key(lane, "running")) == 0 end

local function finishRestoring()
  redis.call("HDEL", key(), "restoring")
  for _, lane in ipairs(LANES) do
    if redis.call("EXISTS", key(lane, "parked")) == 1 then redis.call("RENAME", key(lane, "parked"), key(lane, "waiting")) end
  end
end

local function followCounts()
  local state, isOver = get("state"), isIdle("input") and isIdle("chart")
  if state == "done" and not isOver then
    become("running")
  elseif state == "running" and get("estimating") and isIdle("input") then
    become("paused", get("estimating"))
  elseif (state == "running" or state == "paused") and isOver and not get("estimating") then
    become("done")
  end
end

-- Draws the consequences of any change: the batch's state, and whether it has work to admit.
local function review()
  if get("restoring") and isIdle("input") and isIdle("chart") then finishRestoring() end
  local isRestoring = get("restoring")
  if not isRestoring then followCounts() end
  redis.call((get("state") == "running" or get("state") == "paused") and "SADD" or "SREM", root .. ":unfinished", id)
  for _, lane in ipairs(LANES) do
    local turns = root .. ":turns:" .. lane
    local mayRun = isRestoring or (get("state") == "running" and not (lane == "chart" and get("estimating")))
    if mayRun and redis.call("LLEN", key(lane, "waiting")) > 0 and redis.call("SCARD", key(lane, "running")) < ${MOST_RUNNING} then
      redis.call("ZADD", turns, "NX", redis.call("ZRANGE", turns, 0, 0, "WITHSCORES")[2] or 0, id)
    else
      redis.call("ZREM", turns, id)
    end
  end
end
`;
