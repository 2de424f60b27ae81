--[[
  Books the next free moment for a call.

  KEYS[1]  stands for a model; its time to live is the wait
  ARGV[1]  the ms to keep free after this turn
  Result   the ms to wait
]]
local booked, gapMs = KEYS[1], ARGV[1]

local wait = math.max(0, redis.call("PTTL", booked))
redis.call("SET", booked, 1, "PX", wait + gapMs)
return wait
