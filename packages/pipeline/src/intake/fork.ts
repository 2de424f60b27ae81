import { type ChildProcess, fork } from "node:child_process";
import { fileURLToPath } from "node:url";

const ENTRY = fileURLToPath(new URL("./intake-process.js", import.meta.url));

let spare: ChildProcess | undefined;

function start(): ChildProcess {
  // Code that decodes strangers' files has no use for keys.
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/KEY|SECRET|TOKEN|PASSWORD|REDIS/i.test(name)),
  );
  const child = fork(ENTRY, {
    serialization: "advanced",
    execArgv: [],
    env,
    stdio: ["ignore", "ignore", "inherit", "ipc"],
  });
  // A request's own timer keeps the program alive, so an idle child need not.
  child.unref();
  child.channel?.unref();
  return child;
}

/** Lets the first intake process load its code while the caller loads its own. */
export function forkAhead(): void {
  // One that fails is passed over, and its successor reports the cause.
  spare = start().on("error", () => {});
}

export function forkIntake(): ChildProcess {
  const child = spare?.connected ? spare : start();
  spare = undefined;
  return child;
}
