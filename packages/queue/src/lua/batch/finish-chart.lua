--[[
  Counts a running chart as done. One that is done already counts as changed.

  KEYS[1]  the root of all batch keys
  ARGV[1]  the batch's id
  ARGV[2]  the chart
  ARGV[3]  { cells, trusted }, as JSON
  ARGV[4]  its doubt
  ARGV[5]  "1" if a person boxed it. It then never waited, and joins the batch as it is first counted
  Result   nothing
]]
local Batch = require("batch")
local batch = Batch.open(KEYS[1], ARGV[1])
local item, note, doubt, isBoxed = ARGV[2], cjson.decode(ARGV[3]), ARGV[4], ARGV[5] == "1"

local earlierCursor = redis.call("ZSCORE", batch:key("chart", "done"), item)
local isJoining = isBoxed and not earlierCursor and batch:isLive()
if not batch:stopRunning(item) and not earlierCursor and not isJoining then return end
if isJoining then batch:add("chart.total", 1) end
if earlierCursor then redis.call("SADD", batch:key("past-cursors"), earlierCursor) end
-- Nothing would bring back a correction's recount, so a Redis that loses it must be seen to be behind.
if (earlierCursor or isJoining) and not batch:get("restoring") then batch:markUnsaved() end
local earlier = batch:noteOf(item)
batch:recordEnding(item, "done")
redis.call("HSET", batch:key("notes"), item, cjson.encode(note))
redis.call("ZADD", batch:key("doubt"), doubt, item)
batch:add("cells", note.cells - (earlier.cells or 0))
batch:add("trusted", note.trusted - (earlier.trusted or 0))
batch:add("unread", (note.cells == 0 and 1 or 0) - (earlier.cells == 0 and 1 or 0))
batch:refresh()
