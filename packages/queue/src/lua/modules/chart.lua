--[[
  One chart's hash. An attempt is one go at a chart; a job left over from an earlier attempt changes nothing.
  Any number of batches' items may follow a chart, and the batch that opened it pays for it.

  status, attempt, opened    of this attempt
  release                    the version of unchart that opened it
  upload, then task          what is to be read, as JSON
  batch                      the batch that pays, or ""
  follower:ID/ITEM           one for each item that waits for it
  sample:N                   a parsed sample, or why it could not be drawn
  seen, interim, drawn       the consensus so far, the samples in it, and the numbers that are being drawn
  failure                    once it has ended
]]
local chart = {}

function chart.isOpen(key, attempt)
  local status, current = unpack(redis.call("HMGET", key, "status", "attempt"))
  return (status == "queued" or status == "running") and current == attempt
end

return chart
