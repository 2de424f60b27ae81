--[[
  Changes a batch's fields, and its state if that may follow from the present one.

  KEYS[1]  the root of all batch keys
  ARGV[1]  the batch's id
  ARGV[2]  the state to enter, or ""
  ARGV[3]  the reason as JSON, or ""
  ARGV[4]  fields as JSON, where "" unsets one
  Result   nothing
]]
local Batch = require("batch")
local batch = Batch.open(KEYS[1], ARGV[1])
local wanted, reason, fields = ARGV[2], ARGV[3], cjson.decode(ARGV[4])

local MAY_FOLLOW = {
  running = { running = true, paused = true },
  paused = { running = true },
  cancelled = { running = true, paused = true },
  deleted = { running = true, paused = true, done = true, cancelled = true },
}

if not batch:isLive() then return end
for field, value in pairs(fields) do
  if value == "" then batch:unset(field) else batch:set(field, value) end
end
if wanted ~= "" and MAY_FOLLOW[wanted][batch:get("state")] then
  if wanted == "running" and batch:isIdle("input") then batch:unset("estimating") end
  batch:enterState(wanted, reason)
end
if wanted == "deleted" then
  batch:unset("restoring")
  batch:unlist()
  redis.call("SADD", batch:shared("deleted"), batch.id)
end
batch:markUnsaved()
batch:refresh()
