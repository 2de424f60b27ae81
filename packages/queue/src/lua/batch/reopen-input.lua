--[[
  Sends an input that has ended back to wait, so that this release finds its figures. It does so once for a release.

  KEYS[1]  the root of all batch keys
  ARGV[1]  the batch's id
  ARGV[2]  the input
  ARGV[3]  { figures, pages } as JSON: what it has added to the batch
  ARGV[4]  the release
  Result   nothing
]]
local Batch = require("batch")
local batch = Batch.open(KEYS[1], ARGV[1])
local item, added, release = ARGV[2], cjson.decode(ARGV[3]), ARGV[4]

local note = batch:noteOf(item)
if note.release == release then return end
if not batch:clearFailure(item) and redis.call("ZREM", batch:key("input", "charts"), item) == 0 then return end
note = { figures = note.figures or added.figures, pages = note.pages or added.pages, release = release }
redis.call("HSET", batch:key("notes"), item, cjson.encode(note))
batch:requeue(item, "waiting")
batch:refresh()
