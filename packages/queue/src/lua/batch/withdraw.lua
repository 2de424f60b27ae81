--[[
  Sends a running item back to wait.

  KEYS[1]  the root of all batch keys
  ARGV[1]  the batch's id
  ARGV[2]  the item
  Result   nothing
]]
local Batch = require("batch")
local batch = Batch.open(KEYS[1], ARGV[1])
local item = ARGV[2]

if not batch:stopRunning(item) then return end
batch:requeue(item, batch:get("restoring") and "parked" or "waiting")
batch:refresh()
