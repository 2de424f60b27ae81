--[[
  Counts a running chart as failed.

  KEYS[1]  the root of all batch keys
  ARGV[1]  the batch's id
  ARGV[2]  the chart
  ARGV[3]  the failure's code
  Result   nothing
]]
local Batch = require("batch")
local batch = Batch.open(KEYS[1], ARGV[1])
local item, code = ARGV[2], ARGV[3]

if not batch:stopRunning(item) then return end
batch:recordEnding(item, "failed", code)
redis.call("HSET", batch:key("notes"), item, cjson.encode({ code = code }))
batch:refresh()
