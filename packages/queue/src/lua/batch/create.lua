--[[
  Makes a batch. One that has lost the race for its idempotency key is left to be erased.

  KEYS[1]  the root of all batch keys
  ARGV[1]  the batch's id
  ARGV[2]  the fields of its hash, as JSON
  ARGV[3]  when it was made, in ms
  Result   the id that the key belongs to
]]
local Batch = require("batch")
local batch = Batch.open(KEYS[1], ARGV[1])
local fields, created = cjson.decode(ARGV[2]), ARGV[3]

local key = cjson.decode(fields.record).key
local holder = key and redis.call("HGET", batch:shared("keys"), key)
if holder then
  redis.call("SADD", batch:shared("deleted"), batch.id)
  return holder
end
batch:fill(fields, created)
batch:markUnsaved()
batch:refresh()
return batch.id
