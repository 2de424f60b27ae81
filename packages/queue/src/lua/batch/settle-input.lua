--[[
  Counts a running input as ended, and queues what it holds.

  KEYS[1]  the root of all batch keys
  ARGV[1]  the batch's id
  ARGV[2]  the input
  ARGV[3]  its ending
  ARGV[4]  { figures, entries, pages, code }, as JSON
  ARGV[5]  [chart id, forecast] pairs, as JSON
  Result   1 if this is news: neither a repeat nor part of restoring
]]
local Batch = require("batch")
local batch = Batch.open(KEYS[1], ARGV[1])
local item, ending, note, forecasts = ARGV[2], ARGV[3], cjson.decode(ARGV[4]), cjson.decode(ARGV[5])

if not batch:stopRunning(item) then return end
local earlier = batch:noteOf(item)
batch:recordEnding(item, ending, note.code)
batch:enqueue("chart", item .. "-", earlier.figures or 0, note.figures - (earlier.figures or 0))
batch:enqueue("input", item .. ".", 0, note.entries)
batch:add("pages", math.max(0, note.pages - (earlier.pages or 0)))
note.release = earlier.release
if note.code or note.release then
  redis.call("HSET", batch:key("notes"), item, cjson.encode(note))
else
  redis.call("HDEL", batch:key("notes"), item)
end
for _, pair in ipairs(forecasts) do
  if redis.call("SADD", batch:key("forecast", "charts"), pair[1]) == 1 then
    for name, amount in pairs(pair[2]) do redis.call("HINCRBYFLOAT", batch:key("forecast"), name, amount) end
  end
end
local isNews = not batch:get("restoring")
batch:refresh()
return isNews and 1 or nil
