--[[
  Starts waiting items. Batches take turns by priority.

  KEYS[1]  the root of all batch keys
  ARGV[1]  the lane
  ARGV[2]  how many at most
  Result   "ID/ITEM" for each item that now runs
]]
local Batch = require("batch")
local clock = require("clock")
local root, lane, most = KEYS[1], ARGV[1], tonumber(ARGV[2])

local turns, admitted = root .. ":turns:" .. lane, {}
while #admitted < most do
  local id = redis.call("ZRANGE", turns, 0, 0)[1]
  if not id then break end
  local batch = Batch.open(root, id)
  local waiting = batch:key(lane, "waiting")
  local prefix, first, last = redis.call("LPOP", waiting):match("^(%S*) (%d+) (%d+)$")
  if first ~= last then redis.call("LPUSH", waiting, prefix .. " " .. (first + 1) .. " " .. last) end
  batch:add(lane .. ".waiting", -1)
  redis.call("SADD", batch:key(lane, "running"), prefix .. first)
  table.insert(admitted, id .. "/" .. prefix .. first)
  redis.call("ZADD", batch:shared("due"), clock.milliseconds(), admitted[#admitted])
  redis.call("ZINCRBY", turns, 1 / batch:get("priority"), id)
  batch:refresh()
end
return admitted
