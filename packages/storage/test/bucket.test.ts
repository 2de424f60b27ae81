import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { folderWith } from "../../../test/support/processes.ts";
import { openStorage } from "../src/index.ts";

/** Storage on a server that accepts each request unless `statusFor` gives another status. */
async function storageWith(profile, statusFor = () => 200) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request);
    request.resume().on("end", () => response.writeHead(statusFor(requests.length)).end());
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const home = folderWith({
    config: `[profile ours]\n${profile}\n`,
    credentials: "[ours]\naws_access_key_id = a\naws_secret_access_key = b\n",
  });
  vi.stubEnv("AWS_CONFIG_FILE", join(home, "config"));
  vi.stubEnv("AWS_SHARED_CREDENTIALS_FILE", join(home, "credentials"));
  vi.stubEnv("AWS_PROFILE", "ours");
  vi.stubEnv("AWS_EC2_METADATA_DISABLED", "true");
  for (const name of ["AWS_REGION", "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"]) vi.stubEnv(name, undefined);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    server.close().closeAllConnections();
  });
  return { requests, storage: await openStorage("s3://ours/store", `http://127.0.0.1:${server.address().port}`) };
}

test.each([
  ["region = eu-north-1", "eu-north-1"],
  ["", "us-east-1"],
])("under another endpoint, a profile with %j signs for %s", async (profile, region) => {
  const { storage, requests } = await storageWith(profile);
  await storage.put("a", "b");
  expect(requests[0].headers.authorization).toContain(`/${region}/s3/`);
});

test("a write outlasts a store that limits writes to one key", async () => {
  const { storage, requests } = await storageWith("", (count) => (count <= 3 ? 429 : 200));
  await storage.put("a", "b");
  expect(requests).toHaveLength(4);
});
