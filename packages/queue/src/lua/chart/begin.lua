--[[
  Replaces a chart's upload by the task that intake has made of it.

  KEYS[1]  the chart's hash
  ARGV[1]  the attempt
  ARGV[2]  the task, as JSON
  Result   1 if the attempt is open
]]
local chart = require("chart")
local hash, attempt, task = KEYS[1], ARGV[1], ARGV[2]

if not chart.isOpen(hash, attempt) then return end
redis.call("HSET", hash, "status", "running", "task", task)
redis.call("HDEL", hash, "upload")
return 1
