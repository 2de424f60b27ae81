--[[
  Takes a running or failed chart out of the counts, because another release's figures replace it.

  KEYS[1]  the root of all batch keys
  ARGV[1]  the batch's id
  ARGV[2]  the chart
  Result   nothing
]]
local Batch = require("batch")
local batch = Batch.open(KEYS[1], ARGV[1])
local item = ARGV[2]

if not batch:stopRunning(item) and not batch:clearFailure(item) then return end
redis.call("HDEL", batch:key("notes"), item)
batch:add("chart.total", -1)
batch:refresh()
