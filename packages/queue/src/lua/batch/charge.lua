--[[
  Settles a call's ticket, once.

  KEYS[1]  the root of all batch keys
  ARGV[1]  the batch's id
  ARGV[2]  the ticket
  ARGV[3…] pairs of a total and what to add to it
  Result   nothing
]]
local Batch = require("batch")
local batch = Batch.open(KEYS[1], ARGV[1])
local ticket = ARGV[2]

if redis.call("ZREM", batch:key("tickets"), ticket) == 0 then return end
for index = 3, #ARGV, 2 do redis.call("HINCRBYFLOAT", batch:key(), ARGV[index], ARGV[index + 1]) end
batch:markUnsaved()
