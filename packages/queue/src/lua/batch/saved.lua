--[[
  Notes that a batch is in storage, unless it has changed since.

  KEYS[1]  the root of all batch keys
  ARGV[1]  the batch's id
  ARGV[2]  how many changes the saved state had seen
  Result   nothing
]]
local Batch = require("batch")
local batch = Batch.open(KEYS[1], ARGV[1])

local unsaved = batch:shared("unsaved")
if redis.call("ZSCORE", unsaved, batch.id) == ARGV[2] then redis.call("ZREM", unsaved, batch.id) end
