--[[
  Holds all calls to a model back.

  KEYS[1]  stands for the model; its time to live is the wait
  ARGV[1]  the ms to hold for, at least
  Result   the ms to wait
]]
local held, holdMs = KEYS[1], tonumber(ARGV[1])

local wait = math.max(0, redis.call("PTTL", held))
if holdMs > wait then redis.call("SET", held, 1, "PX", holdMs) end
return math.max(wait, holdMs)
