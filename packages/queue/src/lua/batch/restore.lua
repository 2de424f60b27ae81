--[[
  Replaces a batch by what storage has of it, unless Redis has that revision or a later one.

  KEYS[1]  the root of all batch keys
  ARGV[1]  the batch's id
  ARGV[2]  the saved fields of its hash, as JSON
  ARGV[3]  when it was made, in ms
  Result   1 if Redis had the batch and was behind
]]
local Batch = require("batch")
local batch = Batch.open(KEYS[1], ARGV[1])
local fields, created = cjson.decode(ARGV[2]), ARGV[3]

local state = batch:get("state")
local isBehind = fields.state == "deleted" or tonumber(fields.revision or 0) > tonumber(batch:get("revision") or 0)
if state == "deleted" or (state and not isBehind) then return end
batch:clear()
if fields.state == "deleted" then
  batch:set("state", "deleted", "record", fields.record)
  redis.call("SADD", batch:shared("deleted"), batch.id)
else
  batch:fill(fields, created)
  batch:set("restoring", 1)
  if fields.notice then redis.call("ZADD", batch:shared("notices"), "NX", 0, fields.notice) end
  batch:refresh()
end
return state and 1 or nil
