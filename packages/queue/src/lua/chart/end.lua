--[[
  Ends an attempt, once, and makes its followers due.

  KEYS[1]  the chart's hash
  KEYS[2]  the set of open charts
  KEYS[3]  the batches' set of due items
  ARGV[1]  the attempt
  ARGV[2]  the chart's id
  ARGV[3]  its ending
  ARGV[4]  the failure as JSON, or ""
  ARGV[5]  the channel to tell
  ARGV[6]  the seconds for which to remember a single chart
  ARGV[7]  the same for a batch's
  Result   { the numbers that were being drawn as JSON, when it was opened }, for the first caller alone
]]
local chart = require("chart")
local hash, openCharts, dueItems = KEYS[1], KEYS[2], KEYS[3]
local attempt, id, ending, failure, channel, secondsIfSingle, secondsInBatch = unpack(ARGV)

if not chart.isOpen(hash, attempt) then return end
local drawn, opened, batch = unpack(redis.call("HMGET", hash, "drawn", "opened", "batch"))
local fields = redis.call("HKEYS", hash)
redis.call("DEL", hash)
redis.call("HSET", hash, "status", ending, "failure", failure)
for _, field in ipairs(fields) do
  local item = field:match("^follower:(.*)")
  if item then redis.call("ZADD", dueItems, "XX", 0, item) end
  if item and ending == "failed" then redis.call("HSET", hash, field, 1) end
end
redis.call("EXPIRE", hash, batch and batch ~= "" and secondsInBatch or secondsIfSingle)
redis.call("ZREM", openCharts, id)
redis.call("PUBLISH", channel, id)
return { drawn or "[]", opened }
