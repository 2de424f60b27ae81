--[[
  Drops a webhook that has been delivered or given up.

  KEYS[1]  the root of all batch keys
  ARGV[1]  the batch's id
  ARGV[2]  the notice, as "ID/STATE/CURSOR"
  Result   nothing
]]
local Batch = require("batch")
local batch = Batch.open(KEYS[1], ARGV[1])
local notice = ARGV[2]

redis.call("ZREM", batch:shared("notices"), notice)
redis.call("HDEL", batch:shared("notices", "tries"), notice)
if batch:get("notice") ~= notice then return end
batch:unset("notice")
batch:markUnsaved()
