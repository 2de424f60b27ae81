--[[
  Sets the consensus so far, unless one of more samples is there.

  KEYS[1]  the chart's hash
  ARGV[1]  the attempt
  ARGV[2]  the chart's id
  ARGV[3]  the number of samples seen
  ARGV[4]  the interim result, as JSON
  ARGV[5]  the numbers that are being drawn, as JSON
  ARGV[6]  the channel to tell
  Result   1 if it was set
]]
local chart = require("chart")
local hash = KEYS[1]
local attempt, id, seen, interim, drawn, channel = unpack(ARGV)

if not chart.isOpen(hash, attempt) then return end
local seenBefore = tonumber(redis.call("HGET", hash, "seen") or -1)
if seenBefore > tonumber(seen) then return end
redis.call("HSET", hash, "seen", seen, "interim", interim, "drawn", drawn)
if seenBefore < tonumber(seen) then redis.call("PUBLISH", channel, id) end
return 1
