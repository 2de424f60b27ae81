--[[
  Tells a follower, once, that the attempt which it followed has failed.

  KEYS[1]  the chart's hash
  ARGV[1]  the follower's "ID/ITEM"
  Result   the failure as JSON, if there is one to tell
]]
local hash, follower = KEYS[1], ARGV[1]

local status, failure = unpack(redis.call("HMGET", hash, "status", "failure"))
return status == "failed" and redis.call("HDEL", hash, "follower:" .. follower) == 1 and failure or nil
