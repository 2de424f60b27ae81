--[[
  Keeps a call's ticket from lapsing.

  KEYS[1]  the root of all batch keys
  ARGV[1]  the batch's id
  ARGV[2]  the ticket
  ARGV[3]  the ms until the call counts as lost
  Result   1 if the batch still has the ticket
]]
local clock = require("clock")
local Batch = require("batch")
local batch = Batch.open(KEYS[1], ARGV[1])
local ticket, lostAfterMs = ARGV[2], ARGV[3]

redis.call("ZADD", batch:key("tickets"), "XX", clock.milliseconds() + lostAfterMs, ticket)
return redis.call("ZSCORE", batch:key("tickets"), ticket) and 1 or nil
