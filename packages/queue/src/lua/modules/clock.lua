-- Redis's own clock, on which all processes agree.
local clock = {}

function clock.microseconds()
  local time = redis.call("TIME")
  return time[1] * 1000000 + time[2]
end

function clock.milliseconds()
  return math.floor(clock.microseconds() / 1000)
end

return clock
