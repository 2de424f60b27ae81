--[[
  Sends an open single chart back to intake, as a new attempt of this release.

  KEYS[1]  the chart's hash
  ARGV[1]  the open attempt
  ARGV[2]  the new one
  ARGV[3]  the upload, as JSON
  ARGV[4]  the release
  Result   1 if the attempt was open
]]
local chart = require("chart")
local hash = KEYS[1]
local attempt, newAttempt, upload, release = unpack(ARGV)

if not chart.isOpen(hash, attempt) then return end
local opened = redis.call("HGET", hash, "opened")
redis.call("DEL", hash)
redis.call("HSET", hash, "status", "queued", "attempt", newAttempt, "opened", opened, "batch", "")
redis.call("HSET", hash, "upload", upload, "release", release)
return 1
