import { cpSync, existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { folderWith, ROOT, run } from "./support/processes.ts";

const SLOW = 400_000;
const PROGRAM = `
import { readFile } from "node:fs/promises";
import { extract, type Result, toCsv } from "unchart";
const result: Result = await extract(await readFile("node_modules/unchart/examples/rainfall.png"));
// @ts-expect-error The declarations must be real, not any.
result.cells[0]!.value satisfies string;
console.log(toCsv(result));
`;

async function succeed(cwd, program, ...args) {
  const { status, stdout, stderr } = await run(program, args, { cwd });
  expect(status, stdout + stderr).toBe(0);
  return stdout;
}

/** The working tree without what git ignores, so that building here leaves the running tests' dist/ alone. */
async function copyOfSource() {
  const copy = folderWith();
  const files = await succeed(ROOT, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard");
  for (const file of files.split("\0").filter((name) => name && existsSync(join(ROOT, name))))
    cpSync(join(ROOT, file), join(copy, file));
  return copy;
}

async function installAndRead(spec) {
  const project = folderWith({ "package.json": '{ "type": "module" }' });
  await succeed(project, "npm", "install", "--prefer-offline", "--no-audit", spec);
  const table = await succeed(
    project,
    "npx",
    "--no",
    "unchart",
    "extract",
    "node_modules/unchart/examples/rainfall.png",
  );
  expect(table).toMatch(/,Coast,Highlands\nWinter,31[12]/);
  expect(existsSync(join(project, "node_modules/unchart/dist/page/index.html"))).toBe(true);
  return { project, table };
}

test("installed from npm pack, the command and the typed library read a chart", { timeout: SLOW }, async () => {
  const source = await copyOfSource();
  await succeed(source, "npm", "ci", "--prefer-offline", "--no-audit", "--ignore-scripts");
  await succeed(source, "npm", "pack");
  const { project, table } = await installAndRead(
    join(
      source,
      readdirSync(source).find((name) => name.endsWith(".tgz")),
    ),
  );
  writeFileSync(join(project, "main.ts"), PROGRAM);
  const types = ["--types", "node", "--typeRoots", join(ROOT, "node_modules", "@types"), "--skipLibCheck"];
  await succeed(
    project,
    join(ROOT, "node_modules", ".bin", "tsc"),
    "main.ts",
    "--strict",
    "--module",
    "nodenext",
    ...types,
  );
  expect(await succeed(project, process.execPath, "main.js")).toBe(`${table}\n`);
});

test("installed from a git URL, the command reads a chart", { timeout: SLOW }, async () => {
  const source = await copyOfSource();
  await succeed(source, "git", "init", "--quiet");
  await succeed(source, "git", "add", "--all");
  await succeed(
    source,
    "git",
    "-c",
    "user.name=test",
    "-c",
    "user.email=test@localhost",
    "commit",
    "--quiet",
    "--message=test",
  );
  await installAndRead(`git+${pathToFileURL(source)}`);
});
