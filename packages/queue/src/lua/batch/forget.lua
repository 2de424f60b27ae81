--[[
  Removes a batch's index.

  KEYS[1]  the root of all batch keys
  ARGV[1]  the batch's id
  Result   nothing
]]
local Batch = require("batch")
local batch = Batch.open(KEYS[1], ARGV[1])

batch:clear()
