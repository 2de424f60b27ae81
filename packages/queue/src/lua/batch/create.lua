--[[
  Makes a batch. One that has lost the race for its idempotency key is left to be erased.

  KEYS[1]  the root of all batch keys
  ARGV[1]  the batch's id
  ARGV[2]  its idempotency key, or ""
  ARGV[3]  when it was made, in ms
  ARGV[4]  the number of its inputs
  ARGV[5]  the fields of its hash, as JSON
  Result   the id that the key belongs to
]]
local Batch = require("batch")
local batch = Batch.open(KEYS[1], ARGV[1])
local key, created, inputs, fields = ARGV[2], ARGV[3], tonumber(ARGV[4]), cjson.decode(ARGV[5])

if redis.call("EXISTS", batch:key()) == 1 then return batch.id end
local holder = not fields.restoring and key ~= "" and redis.call("HGET", batch:shared("keys"), key)
if holder then
  redis.call("SADD", batch:shared("deleted"), batch.id)
  return holder
end
for field, value in pairs(fields) do batch:set(field, value) end
if batch:get("state") == "deleted" then
  batch:unset("restoring")
  redis.call("SADD", batch:shared("deleted"), batch.id)
  return batch.id
end
if key ~= "" then redis.call("HSET", batch:shared("keys"), key, batch.id) end
redis.call("ZADD", batch:shared("all"), created, batch.id)
batch:enqueue("input", "", 0, inputs)
batch:markUnsaved()
batch:refresh()
return batch.id
