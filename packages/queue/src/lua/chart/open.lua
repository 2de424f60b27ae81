--[[
  Starts an attempt, unless the chart is open or done. A caller outside any batch takes the chart over, so that no
  pause holds it.

  KEYS[1]  the chart's hash
  KEYS[2]  the set of open charts
  ARGV[1]  the new attempt
  ARGV[2]  the chart's id
  ARGV[3]  now, in ms
  ARGV[4]  "upload" or "task"
  ARGV[5]  that, as JSON
  ARGV[6]  the caller's batch, or ""
  ARGV[7]  its "ID/ITEM", or ""
  ARGV[8]  the release
  Result   the status that the chart already had, if that stands
]]
local hash, openCharts = KEYS[1], KEYS[2]
local attempt, id, now, field, input, batch, follower, release = unpack(ARGV)

local status = redis.call("HGET", hash, "status")
if status == "done" then return status end
local isNew = not status or status == "failed" or status == "cancelled"
if isNew then
  redis.call("DEL", hash)
  redis.call("HSET", hash, "attempt", attempt, "opened", now, "release", release, field, input)
  redis.call("HSET", hash, "status", field == "task" and "running" or "queued")
  redis.call("ZADD", openCharts, now, id)
end
if isNew or batch == "" then redis.call("HSET", hash, "batch", batch) end
if follower ~= "" then redis.call("HSET", hash, "follower:" .. follower, 1) end
return not isNew and status or nil
