--[[
  Sets a sample under its number, unless one is there.

  KEYS[1]  the chart's hash
  ARGV[1]  the attempt
  ARGV[2]  the sample's number
  ARGV[3]  the sample or its failure, as JSON
  Result   1 if the attempt is open
]]
local chart = require("chart")
local hash, attempt, number, outcome = KEYS[1], ARGV[1], ARGV[2], ARGV[3]

if not chart.isOpen(hash, attempt) then return end
redis.call("HSETNX", hash, "sample:" .. number, outcome)
return 1
