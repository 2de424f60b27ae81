--[[
  One batch's index.

  An item is an input ("12"; "12.3" for an entry of that zip) or a chart ("12-0" for that input's first figure).
  It is in exactly one place: a waiting list, a running set, or the set of its ending. Hence counts add up.
  LANE is "input" or "chart".

  ROOT:ID                  hash: the record, state, limits and totals, and a revision that rises with them
  ROOT:ID:LANE:waiting     list of ranges, such as "12- 0 3"
  ROOT:ID:LANE:parked      the same, while restoring
  ROOT:ID:LANE:running     set
  ROOT:ID:LANE:ENDING      sorted set, by the cursor of the last change
  ROOT:ID:doubt            sorted set of the charts that are done
  ROOT:ID:past-cursors     set of the cursors that changed charts have left
  ROOT:ID:notes            hash: what an item has added to the totals, so that it can be taken back
  ROOT:ID:errors           hash: failed items by code
  ROOT:ID:tickets          sorted set of the calls under way, by when each counts as lost
  ROOT:ID:forecast         hash of an estimate's sums; :forecast:charts is the set of the charts in them
  ROOT:ID:outage           why its calls are waiting, as JSON; it expires
  ROOT:all                 sorted set of batches, by when they were made
  ROOT:keys                hash: batches by idempotency key
  ROOT:turns:LANE          sorted set of batches with work to admit, by work done over priority
  ROOT:due                 sorted set of "ID/ITEM" for all that run, by when each was last looked at
  ROOT:unfinished          set of the batches that are running or paused
  ROOT:deleted             set of the batches whose files are yet to be erased
  ROOT:unsaved, :notices   batches to write to storage; webhooks to send
]]
local clock = require("clock")

-- Of one batch's inputs, and of its charts. It bounds Redis when many wait on one chart.
local MOST_RUNNING = 2000

local Batch = {
  LANES = { "input", "chart" },
  ENDINGS = { input = { "charts", "no-charts", "passed-over", "unpacked", "failed" }, chart = { "done", "failed" } },
}
Batch.__index = Batch

function Batch.open(root, id)
  return setmetatable({ root = root, id = id }, Batch)
end

function Batch.laneOf(item)
  return item:find("-", 1, true) and "chart" or "input"
end

function Batch:key(...)
  return table.concat({ self.root, self.id, ... }, ":")
end

-- A key that all batches share.
function Batch:shared(...)
  return table.concat({ self.root, ... }, ":")
end

function Batch:get(field)
  return redis.call("HGET", self:key(), field)
end

function Batch:set(...)
  redis.call("HSET", self:key(), ...)
end

function Batch:unset(...)
  redis.call("HDEL", self:key(), ...)
end

function Batch:add(field, amount)
  redis.call("HINCRBY", self:key(), field, amount)
end

function Batch:isLive()
  local state = self:get("state")
  return state and state ~= "deleted"
end

function Batch:noteOf(item)
  return cjson.decode(redis.call("HGET", self:key("notes"), item) or "{}")
end

function Batch:markUnsaved()
  self:add("revision", 1)
  redis.call("ZINCRBY", self:shared("unsaved"), 1, self.id)
end

-- Cursors follow the clock, so that a rebuilt index never hands out an old one.
function Batch:nextCursor()
  local cursor = math.max((tonumber(self:get("cursor")) or 0) + 1, clock.microseconds())
  self:set("cursor", cursor)
  return cursor
end

function Batch:enqueue(lane, prefix, first, count)
  if count <= 0 then return end
  redis.call("RPUSH", self:key(lane, "waiting"), prefix .. " " .. first .. " " .. (first + count - 1))
  self:add(lane .. ".total", count)
  self:add(lane .. ".waiting", count)
end

-- `list` is "waiting" or "parked".
function Batch:requeue(item, list)
  local lane, prefix, number = Batch.laneOf(item), item:match("^(.-)(%d+)$")
  redis.call("LPUSH", self:key(lane, list), prefix .. " " .. number .. " " .. number)
  self:add(lane .. ".waiting", 1)
end

-- Gives whether the item was running.
function Batch:stopRunning(item)
  redis.call("ZREM", self:shared("due"), self.id .. "/" .. item)
  return redis.call("SREM", self:key(Batch.laneOf(item), "running"), item) == 1
end

function Batch:recordEnding(item, ending, errorCode)
  redis.call("ZADD", self:key(Batch.laneOf(item), ending), self:nextCursor(), item)
  if errorCode then redis.call("HINCRBY", self:key("errors"), errorCode, 1) end
end

-- Gives whether the item had failed.
function Batch:clearFailure(item)
  if redis.call("ZREM", self:key(Batch.laneOf(item), "failed"), item) == 0 then return false end
  local code = self:noteOf(item).code
  if redis.call("HINCRBY", self:key("errors"), code, -1) == 0 then redis.call("HDEL", self:key("errors"), code) end
  return true
end

function Batch:isIdle(lane)
  return redis.call("EXISTS", self:key(lane, "waiting"), self:key(lane, "running")) == 0
end

function Batch:enterState(state, reason)
  self:set("state", state, "reason", reason or "", "since", clock.milliseconds())
  self:markUnsaved()
  if state ~= "running" and state ~= "deleted" and self:get("notify") then
    self:set("notice", string.format("%s/%s/%d", self.id, state, self:nextCursor()))
    redis.call("ZADD", self:shared("notices"), 0, self:get("notice"))
  end
  if state == "running" or state == "done" then return end
  for _, lane in ipairs(Batch.LANES) do
    for _, item in ipairs(redis.call("SMEMBERS", self:key(lane, "running"))) do
      redis.call("ZADD", self:shared("due"), 0, self.id .. "/" .. item)
    end
  end
end

-- Sets up a batch whose inputs all wait.
function Batch:fill(fields, created)
  for field, value in pairs(fields) do self:set(field, value) end
  local record = cjson.decode(fields.record)
  if record.key then redis.call("HSET", self:shared("keys"), record.key, self.id) end
  redis.call("ZADD", self:shared("all"), created, self.id)
  self:enqueue("input", "", 0, record.submitted)
end

-- Takes the batch off the list, and frees its idempotency key.
function Batch:unlist()
  local key = cjson.decode(self:get("record") or "{}").key
  if key and redis.call("HGET", self:shared("keys"), key) == self.id then redis.call("HDEL", self:shared("keys"), key) end
  redis.call("ZREM", self:shared("all"), self.id)
end

function Batch:clear()
  self:unlist()
  for _, lane in ipairs(Batch.LANES) do
    for _, item in ipairs(redis.call("SMEMBERS", self:key(lane, "running"))) do self:stopRunning(item) end
    for _, ending in ipairs(Batch.ENDINGS[lane]) do redis.call("UNLINK", self:key(lane, ending)) end
    redis.call("UNLINK", self:key(lane, "waiting"), self:key(lane, "parked"))
    redis.call("ZREM", self:shared("turns", lane), self.id)
  end
  for _, part in ipairs({ "doubt", "past-cursors", "notes", "errors", "tickets", "forecast", "forecast:charts" }) do
    redis.call("UNLINK", self:key(part))
  end
  redis.call("UNLINK", self:key(), self:key("outage"))
  redis.call("ZREM", self:shared("unsaved"), self.id)
  redis.call("SREM", self:shared("unfinished"), self.id)
  redis.call("SREM", self:shared("deleted"), self.id)
end

local function finishRestoring(batch)
  batch:unset("restoring")
  for _, lane in ipairs(Batch.LANES) do
    local parked = batch:key(lane, "parked")
    if redis.call("EXISTS", parked) == 1 then redis.call("RENAME", parked, batch:key(lane, "waiting")) end
  end
end

local function followCounts(batch)
  local state, estimating = batch:get("state"), batch:get("estimating")
  local isOver = batch:isIdle("input") and batch:isIdle("chart")
  if state == "done" and not isOver then
    batch:enterState("running")
  elseif state == "running" and estimating and batch:isIdle("input") then
    batch:enterState("paused", estimating)
  elseif (state == "running" or state == "paused") and isOver and not estimating then
    batch:enterState("done")
  end
end

local function offerWork(batch, lane, mayRun)
  local turns = batch:shared("turns", lane)
  local hasWork = mayRun and redis.call("LLEN", batch:key(lane, "waiting")) > 0
  if hasWork and redis.call("SCARD", batch:key(lane, "running")) < MOST_RUNNING then
    redis.call("ZADD", turns, "NX", redis.call("ZRANGE", turns, 0, 0, "WITHSCORES")[2] or 0, batch.id)
  else
    redis.call("ZREM", turns, batch.id)
  end
end

-- Draws the consequences of any change: the batch's state, and whether it has work to admit.
function Batch:refresh()
  if self:get("restoring") and self:isIdle("input") and self:isIdle("chart") then finishRestoring(self) end
  local isRestoring = self:get("restoring")
  if not isRestoring then followCounts(self) end
  local state = self:get("state")
  redis.call((state == "running" or state == "paused") and "SADD" or "SREM", self:shared("unfinished"), self.id)
  offerWork(self, "input", isRestoring or state == "running")
  offerWork(self, "chart", isRestoring or (state == "running" and not self:get("estimating")))
end

return Batch
