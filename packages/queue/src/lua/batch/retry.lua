--[[
  Sends failed items back to wait.

  KEYS[1]  the root of all batch keys
  ARGV[1]  the batch's id
  ARGV[2]  the codes to retry as a JSON set, or "" for all
  ARGV[3…] the failed items
  Result   nothing
]]
local Batch = require("batch")
local batch = Batch.open(KEYS[1], ARGV[1])
local codes = ARGV[2] ~= "" and cjson.decode(ARGV[2])

for index = 3, #ARGV do
  local item = ARGV[index]
  local code = batch:noteOf(item).code
  if code and (not codes or codes[code]) and batch:clearFailure(item) then batch:requeue(item, "waiting") end
end
batch:refresh()
