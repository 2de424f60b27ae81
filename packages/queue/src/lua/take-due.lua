--[[
  Takes the members of a set that nobody has taken for a while.

  KEYS[1]  a sorted set, by when each member was last taken
  ARGV[1]  the ms for which a taken member is not due again
  ARGV[2]  how many at most
  Result   the members
]]
local clock = require("clock")
local set, restMs, most = KEYS[1], ARGV[1], ARGV[2]

local now = clock.milliseconds()
local members = redis.call("ZRANGEBYSCORE", set, "-inf", now - restMs, "LIMIT", 0, most)
for _, member in ipairs(members) do redis.call("ZADD", set, now, member) end
return members
