// Installs the dependencies if they are missing or stale, and builds. It prints nothing on stdout.
// It is plain JavaScript, since it must run before anything is installed, and on Windows, which has no sh.
import { spawnSync } from "node:child_process";
import { statSync } from "node:fs";
import { fileURLToPath } from "node:url";

function run(command) {
  const env = { ...process.env, TURBO_TELEMETRY_DISABLED: "1" };
  const { status } = spawnSync(command, { shell: true, stdio: ["ignore", 2, 2], env });
  if (status !== 0) process.exit(status ?? 1);
}

function modified(path) {
  return statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
if (modified("package-lock.json") > modified("node_modules/.package-lock.json")) {
  console.error("Installing dependencies with npm ci");
  run("npm ci --ignore-scripts --include=dev");
}
run("npx turbo run build --output-logs=errors-only");
