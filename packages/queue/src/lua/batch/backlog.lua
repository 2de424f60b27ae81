--[[
  Counts the work of all batches.

  KEYS[1]  the root of all batch keys
  Result   { running, paused, input, chart } as JSON: batches in those states, and what waits in the running ones
]]
local Batch = require("batch")
local root = KEYS[1]

local totals = { running = 0, paused = 0, input = 0, chart = 0 }
for _, id in ipairs(redis.call("SMEMBERS", root .. ":unfinished")) do
  local batch = Batch.open(root, id)
  local state = batch:get("state")
  totals[state] = totals[state] + 1
  for _, lane in ipairs(state == "running" and Batch.LANES or {}) do
    totals[lane] = totals[lane] + (batch:get(lane .. ".waiting") or 0)
  end
end
return cjson.encode(totals)
