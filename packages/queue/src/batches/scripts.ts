// Each script is one atomic change to a batch. It runs after the prelude, and its own arguments start at ARGV[2].

/**
 * ARGV: idempotency key or "", created, inputs, the hash's fields as JSON. Gives the id that the key belongs to.
 * A batch that has lost the race for its key is left to be deleted.
 */
export const CREATE = `
if redis.call("EXISTS", key()) == 1 then return id end
local fields = cjson.decode(ARGV[5])
local holder = not fields.restoring and ARGV[2] ~= "" and redis.call("HGET", root .. ":keys", ARGV[2])
if holder then
  redis.call("SADD", root .. ":deleted", id)
  return holder
end
for field, value in pairs(fields) do redis.call("HSET", key(), field, value) end
if get("state") == "deleted" then
  redis.call("HDEL", key(), "restoring")
  redis.call("SADD", root .. ":deleted", id)
  return id
end
if ARGV[2] ~= "" then redis.call("HSET", root .. ":keys", ARGV[2], id) end
redis.call("ZADD", root .. ":all", ARGV[3], id)
enqueue("input", "", 0, tonumber(ARGV[4]))
unsaved()
review()
return id`;

/** ARGV: lane, how many at most. Batches take turns by priority. Gives "ID/ITEM" for each item that now runs. */
export const ADMIT = `
local lane, admitted = ARGV[2], {}
local turns = root .. ":turns:" .. lane
while #admitted < tonumber(ARGV[3]) do
  id = redis.call("ZRANGE", turns, 0, 0)[1]
  if not id then break end
  local prefix, first, last = redis.call("LPOP", key(lane, "waiting")):match("^(%S*) (%d+) (%d+)$")
  if first ~= last then redis.call("LPUSH", key(lane, "waiting"), prefix .. " " .. (first + 1) .. " " .. last) end
  add(lane .. ".waiting", -1)
  redis.call("SADD", key(lane, "running"), prefix .. first)
  table.insert(admitted, id .. "/" .. prefix .. first)
  redis.call("ZADD", root .. ":due", now, admitted[#admitted])
  redis.call("ZINCRBY", turns, 1 / get("priority"), id)
  review()
end
return admitted`;

/** ARGV: item. Sends a running item back to wait. */
export const WITHDRAW = `
if not stopRunning(ARGV[2]) then return end
requeue(ARGV[2], get("restoring") and "parked" or "waiting")
review()`;

const SETTLING = `
local item, ending, note = ARGV[2], ARGV[3], cjson.decode(ARGV[4])
local earlier = cjson.decode(redis.call("HGET", key("notes"), item) or "{}")
local function record()
  redis.call("ZADD", key(laneOf(item), ending), tick(), item)
  if note.code then redis.call("HINCRBY", key("errors"), note.code, 1) end
end`;

/**
 * ARGV: item, ending, { figures, entries, pages, code }, [chart id, forecast] pairs. Queues what the input holds.
 * Gives 1 if that is news.
 */
export const SETTLE_INPUT = `${SETTLING}
if not stopRunning(item) then return end
record()
enqueue("chart", item .. "-", earlier.figures or 0, note.figures - (earlier.figures or 0))
enqueue("input", item .. ".", 0, note.entries)
add("pages", math.max(0, note.pages - (earlier.pages or 0)))
if note.code then redis.call("HSET", key("notes"), item, ARGV[4]) else redis.call("HDEL", key("notes"), item) end
for _, pair in ipairs(cjson.decode(ARGV[5])) do
  if redis.call("SADD", key("forecast", "charts"), pair[1]) == 1 then
    for name, amount in pairs(pair[2]) do redis.call("HINCRBYFLOAT", key("forecast"), name, amount) end
  end
end
local isNews = not get("restoring")
review()
return isNews and 1 or nil`;

/** ARGV: item, ending, { cells, trusted } or { code }, doubt. A chart that is done already counts as changed. */
export const SETTLE_CHART = `${SETTLING}
local isChange = ending == "done" and redis.call("ZSCORE", key("chart", "done"), item)
if not stopRunning(item) and not isChange then return end
record()
redis.call("HSET", key("notes"), item, ARGV[4])
if ending == "done" then
  redis.call("ZADD", key("doubt"), ARGV[5], item)
  add("cells", note.cells - (earlier.cells or 0))
  add("trusted", note.trusted - (earlier.trusted or 0))
  add("unread", (note.cells == 0 and 1 or 0) - (earlier.cells == 0 and 1 or 0))
end
review()`;

/** ARGV: the codes to retry as a JSON set, or "" for all; then failed items. */
export const RETRY = `
local codes = ARGV[2] ~= "" and cjson.decode(ARGV[2])
for index = 3, #ARGV do
  local item = ARGV[index]
  local code = cjson.decode(redis.call("HGET", key("notes"), item) or "{}").code
  if code and (not codes or codes[code]) and redis.call("ZREM", key(laneOf(item), "failed"), item) == 1 then
    if redis.call("HINCRBY", key("errors"), code, -1) == 0 then redis.call("HDEL", key("errors"), code) end
    requeue(item, "waiting")
  end
end
review()`;

/** ARGV: the state to enter or "", the reason, fields as JSON ("" unsets), the states from which it may be entered. */
export const CONTROL = `
local state = get("state")
if not state or state == "deleted" then return end
for field, value in pairs(cjson.decode(ARGV[4])) do
  if value == "" then redis.call("HDEL", key(), field) else redis.call("HSET", key(), field, value) end
end
if ARGV[2] ~= "" and ARGV[5]:find(state, 1, true) then
  if ARGV[2] == "running" and isIdle("input") then redis.call("HDEL", key(), "estimating") end
  become(ARGV[2], ARGV[3])
end
if ARGV[2] == "deleted" then
  redis.call("HDEL", root .. ":keys", cjson.decode(get("record")).key or "")
  redis.call("ZREM", root .. ":all", id)
  redis.call("SADD", root .. ":deleted", id)
end
unsaved()
review()`;

/** ARGV: endings as JSON. Gives the hash, the size of each set, the errors and the forecast, as of one moment. */
export const SNAPSHOT = `
local sizes = {}
for _, lane in ipairs(LANES) do sizes[lane .. ".running"] = redis.call("SCARD", key(lane, "running")) end
for _, pair in ipairs(cjson.decode(ARGV[2])) do sizes[pair[1] .. "." .. pair[2]] = redis.call("ZCARD", key(pair[1], pair[2])) end
local function all(name)
  local flat, fields = redis.call("HGETALL", name), {}
  for index = 1, #flat, 2 do fields[flat[index]] = flat[index + 1] end
  return fields
end
return cjson.encode({ fields = all(key()), sizes = sizes, errors = all(key("errors")), forecast = all(key("forecast")) })`;

/** Gives the batches that are running and paused, and the inputs and charts that wait in the running ones. */
export const BACKLOG = `
local totals = { running = 0, paused = 0, input = 0, chart = 0 }
for _, batch in ipairs(redis.call("SMEMBERS", root .. ":unfinished")) do
  id = batch
  local state = get("state")
  totals[state] = totals[state] + 1
  for _, lane in ipairs(state == "running" and LANES or {}) do totals[lane] = totals[lane] + (get(lane .. ".waiting") or 0) end
end
return cjson.encode(totals)`;

/** ARGV: how many changes the saved state had seen. */
export const SAVED = `
if redis.call("ZSCORE", root .. ":unsaved", id) == ARGV[2] then redis.call("ZREM", root .. ":unsaved", id) end`;

/** ARGV: a sorted set below the root, for how long a taken member is not due again, how many at most. */
export const TAKE_DUE = `
local set = root .. ":" .. ARGV[2]
local members = redis.call("ZRANGEBYSCORE", set, "-inf", now - ARGV[3], "LIMIT", 0, ARGV[4])
for _, member in ipairs(members) do redis.call("ZADD", set, now, member) end
return members`;

// A call is charged at its dearest before it starts, so a worker that dies mid-call has paid for it already.

/**
 * ARGV: ticket, the most that the call can cost, ms until it counts as lost, and the reasons to pause for calls and
 * for dollars. Gives "ok", "wait" or "paused".
 */
export const RESERVE = `
if get("state") ~= "running" then return "paused" end
local calls, dollars = tonumber(get("calls") or 0), (get("dollars") or 0) + (get("unconfirmed") or 0)
local reason = (get("maxCalls") and calls + 1 > tonumber(get("maxCalls")) and ARGV[5])
  or (get("maxDollars") and dollars + ARGV[3] > tonumber(get("maxDollars")) and ARGV[6])
redis.call("ZREMRANGEBYSCORE", key("tickets"), "-inf", now)
if reason and redis.call("ZCARD", key("tickets")) > 0 then return "wait" end
if reason then
  become("paused", reason)
  review()
  return "paused"
end
redis.call("ZADD", key("tickets"), now + ARGV[4], ARGV[2])
add("calls", 1)
redis.call("HINCRBYFLOAT", key(), "unconfirmed", ARGV[3])
unsaved()
return "ok"`;

/** ARGV: ticket, ms until the call counts as lost. */
export const RENEW = `redis.call("ZADD", key("tickets"), "XX", now + ARGV[3], ARGV[2])`;

/** ARGV: ticket, then pairs of a total and what to add to it. A ticket is settled once. */
export const CHARGE = `
if redis.call("ZREM", key("tickets"), ARGV[2]) == 0 then return end
for index = 3, #ARGV, 2 do redis.call("HINCRBYFLOAT", key(), ARGV[index], ARGV[index + 1]) end
unsaved()`;
