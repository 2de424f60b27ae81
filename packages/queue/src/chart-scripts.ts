// Each script is one atomic change to a chart's hash. In all of them KEYS are the hash, the set of open
// charts and the batches' set of due items. An attempt is one go at a chart; a job left over from an earlier attempt
// changes nothing. Any number of batches' items may follow a chart, and the batch that opened it pays for it.

const UNLESS_OPEN = `
local status, attempt = unpack(redis.call("HMGET", KEYS[1], "status", "attempt"))
if (status ~= "queued" and status ~= "running") or attempt ~= ARGV[1] then return nil end`;

/**
 * ARGV: attempt, id, now, status, a field and its value, and a batch and its item or else two "". Gives the status
 * that the chart already had, if it stands. A caller outside any batch takes the chart over, so that no pause holds it.
 */
export const OPEN = `
local status = redis.call("HGET", KEYS[1], "status")
if status == "done" then return status end
local isNew = not status or status == "failed" or status == "cancelled"
if isNew then
  redis.call("DEL", KEYS[1])
  redis.call("HSET", KEYS[1], "attempt", ARGV[1], "opened", ARGV[3], "status", ARGV[4], ARGV[5], ARGV[6])
  redis.call("ZADD", KEYS[2], ARGV[3], ARGV[2])
end
if isNew or ARGV[7] == "" then redis.call("HSET", KEYS[1], "batch", ARGV[7]) end
if ARGV[8] ~= "" then redis.call("HSET", KEYS[1], "follower:" .. ARGV[8], 1) end
return not isNew and status or nil`;

/** ARGV: attempt, task. Gives 1 if the chart is open. */
export const BEGIN = `${UNLESS_OPEN}
redis.call("HSET", KEYS[1], "status", "running", "task", ARGV[2])
redis.call("HDEL", KEYS[1], "upload")
return 1`;

/** ARGV: attempt, field, value. The first value under a field stays. Gives 1 if the chart is open. */
export const RECORD = `${UNLESS_OPEN}
redis.call("HSETNX", KEYS[1], ARGV[2], ARGV[3])
return 1`;

/** ARGV: attempt, id, samples seen, interim result, drawn numbers, channel. A staler view loses. Gives 1 if it won. */
export const UPDATE = `${UNLESS_OPEN}
local seen = tonumber(redis.call("HGET", KEYS[1], "seen") or -1)
if seen > tonumber(ARGV[3]) then return nil end
redis.call("HSET", KEYS[1], "seen", ARGV[3], "interim", ARGV[4], "drawn", ARGV[5])
if seen < tonumber(ARGV[3]) then redis.call("PUBLISH", ARGV[6], ARGV[2]) end
return 1`;

/**
 * ARGV: attempt, id, status, failure, seconds to remember, channel, seconds to remember a batch's chart. Makes its
 * followers due. Only the first call gives { drawn, opened }.
 */
export const END = `${UNLESS_OPEN}
local drawn, opened, batch = unpack(redis.call("HMGET", KEYS[1], "drawn", "opened", "batch"))
local fields = redis.call("HKEYS", KEYS[1])
redis.call("DEL", KEYS[1])
redis.call("HSET", KEYS[1], "status", ARGV[3], "failure", ARGV[4])
for _, field in ipairs(fields) do
  local item = field:match("^follower:(.*)")
  if item then redis.call("ZADD", KEYS[3], "XX", 0, item) end
  if item and ARGV[3] == "failed" then redis.call("HSET", KEYS[1], field, 1) end
end
redis.call("EXPIRE", KEYS[1], batch and batch ~= "" and ARGV[7] or ARGV[5])
redis.call("ZREM", KEYS[2], ARGV[2])
redis.call("PUBLISH", ARGV[6], ARGV[2])
return { drawn or "[]", opened }`;

/** ARGV: an item. Gives the failure, once, if the attempt that the item followed has failed. */
export const TAKE_FAILURE = `
local status, failure = unpack(redis.call("HMGET", KEYS[1], "status", "failure"))
return status == "failed" and redis.call("HDEL", KEYS[1], "follower:" .. ARGV[1]) == 1 and failure or nil`;

/** ARGV: now, the time before which a chart is due, how many at most. Gives their ids, and makes them not due. */
export const TAKE_DUE = `
local ids = redis.call("ZRANGEBYSCORE", KEYS[1], "-inf", ARGV[2], "LIMIT", 0, ARGV[3])
for _, id in ipairs(ids) do redis.call("ZADD", KEYS[1], "XX", ARGV[1], id) end
return ids`;
