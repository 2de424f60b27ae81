--[[
  Charges a call at its dearest before it starts, so that a worker that dies mid-call has paid for it already.
  A batch that cannot afford the call is paused, once no call under way can give money back.

  KEYS[1]  the root of all batch keys
  ARGV[1]  the batch's id
  ARGV[2]  the call's ticket
  ARGV[3]  the most that it can cost
  ARGV[4]  the ms until it counts as lost
  ARGV[5]  the reason to pause at the cap on calls, as JSON
  ARGV[6]  the same for dollars
  Result   "ok"; "save-first" if the batch has a cap; "wait" or "paused"
]]
local clock = require("clock")
local Batch = require("batch")
local batch = Batch.open(KEYS[1], ARGV[1])
local ticket, mostDollars, lostAfterMs, overCalls, overDollars = ARGV[2], ARGV[3], ARGV[4], ARGV[5], ARGV[6]

if batch:get("state") ~= "running" then return "paused" end
local maxCalls, maxDollars = tonumber(batch:get("maxCalls")), tonumber(batch:get("maxDollars"))
local calls, dollars = batch:get("calls") or 0, (batch:get("dollars") or 0) + (batch:get("unconfirmed") or 0)
local reason = (maxCalls and calls + 1 > maxCalls and overCalls)
  or (maxDollars and dollars + mostDollars > maxDollars and overDollars)
local tickets, now = batch:key("tickets"), clock.milliseconds()
redis.call("ZREMRANGEBYSCORE", tickets, "-inf", now)
if reason and redis.call("ZCARD", tickets) > 0 then return "wait" end
if reason then
  batch:enterState("paused", reason)
  batch:refresh()
  return "paused"
end
redis.call("ZADD", tickets, now + lostAfterMs, ticket)
batch:add("calls", 1)
redis.call("HINCRBYFLOAT", batch:key(), "unconfirmed", mostDollars)
batch:markUnsaved()
return (maxCalls or maxDollars) and "save-first" or "ok"
