--[[
  Reads a batch as of one moment.

  KEYS[1]  the root of all batch keys
  ARGV[1]  the batch's id
  Result   { fields, sizes, errors, forecast, outage } as JSON: its hash, the size of each set, and those keys
]]
local Batch = require("batch")
local batch = Batch.open(KEYS[1], ARGV[1])

local function wholeHash(key)
  local flat, fields = redis.call("HGETALL", key), {}
  for index = 1, #flat, 2 do fields[flat[index]] = flat[index + 1] end
  return fields
end

local sizes = {}
for _, lane in ipairs(Batch.LANES) do
  sizes[lane .. ".running"] = redis.call("SCARD", batch:key(lane, "running"))
  for _, ending in ipairs(Batch.ENDINGS[lane]) do
    sizes[lane .. "." .. ending] = redis.call("ZCARD", batch:key(lane, ending))
  end
end
return cjson.encode({
  fields = wholeHash(batch:key()),
  sizes = sizes,
  errors = wholeHash(batch:key("errors")),
  forecast = wholeHash(batch:key("forecast")),
  outage = redis.call("GET", batch:key("outage")) or nil,
})
