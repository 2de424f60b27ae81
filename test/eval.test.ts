import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseHTML } from "linkedom";
import { expect, test } from "vitest";
import { startModel } from "./support/model-server.ts";
import { folderWith, unchart } from "./support/processes.ts";

const reportIn = (cwd) => JSON.parse(readFileSync(join(cwd, "unchart-eval", "report.json"), "utf8"));

test("a generated chart is read in four ways, on replies that are paid for once and within the budget", async () => {
  const cwd = folderWith();
  expect((await unchart(["generate", "set", "--count", "1", "--seed", "test"], { cwd })).status).toBe(0);
  const truth = readFileSync(join(cwd, "set", "tables", "line-vegalite-0001.csv"), "utf8");
  const { calls, flags } = await startModel(() => truth.replaceAll(",", "\t"));
  const command = ["eval", "set", ...flags, "--price", "stand-in=1/10"];

  expect((await unchart([...command, "--max-calls", "1", "--ways", "ensemble,one-call"], { cwd })).status).toBe(3);
  expect([calls.length, reportIn(cwd).ways.map(({ way }) => way)]).toEqual([1, ["one-call"]]);

  const { status, stdout } = await unchart(command, { cwd });
  expect([status, calls.length]).toEqual([0, 4]);
  expect(stdout).toContain("3 new model calls for $0.0060");
  const [measuring, oneCall, fusion, ensemble] = reportIn(cwd).ways;
  expect(measuring).toMatchObject({ way: "measuring", calls: 0, by: { kind: [{ name: "line" }] } });
  expect([measuring.unread, fusion.f1 >= measuring.f1 - 1]).toEqual([0, true]);
  expect(oneCall).toMatchObject({ f1: 100, calls: 1, dollars: 0.002, trust: { trusted: 0 } });
  expect(ensemble).toMatchObject({ f1: 100, calls: 4, dollars: 0.008 });
});

test("another tool's tables are scored, and their labels stay text in the report", async () => {
  const label = "<b x='\">&lt;";
  const quoted = `"${label.replace('"', '""')}"`;
  const cwd = folderWith({
    "set/a.png": "",
    "set/a.csv": `x,${quoted}\n${quoted},10\nq,20`,
    "set/<i>.png": "",
    "set/<i>.csv": "x,A\np,1",
    "theirs/a.csv": `x,${quoted}\n${quoted},10\nq,21`,
  });
  const { status, stderr } = await unchart(["eval", "set", "--results", "theirs"], { cwd });
  expect([status, stderr]).toEqual([1, expect.stringContaining("there is no theirs/<i>.csv")]);
  expect(reportIn(cwd).ways[0]).toMatchObject({ strict: 48.75, loss: { value: 1.25, missing: 50 }, calls: null });
  const { document } = parseHTML(readFileSync(join(cwd, "unchart-eval", "report.html"), "utf8"));
  expect(document.querySelectorAll("b, h3 i, script")).toHaveLength(0);
  for (const tag of ["li", "text"])
    expect([...document.querySelectorAll(tag)].map((node) => node.textContent)).toContain(label);
});

test("generated pages come with each panel's truth, and the same for the same seed", async () => {
  const cwd = folderWith();
  const drawing = ["--pages", "--pdf", "--count", "2", "--seed", "test", "--fonts", "DejaVu Sans"];
  for (const set of ["a", "b"]) expect((await unchart(["generate", set, ...drawing], { cwd })).status).toBe(0);
  const truthsIn = (set) =>
    readdirSync(join(cwd, set))
      .filter((file) => file.endsWith(".pdf"))
      .map((file) => JSON.parse(readFileSync(join(cwd, set, file.replace("pdf", "truth.json")), "utf8")));
  expect(truthsIn("a")).toHaveLength(2);
  expect(truthsIn("a").flatMap(({ panels }) => panels)).not.toEqual([]);
  expect(truthsIn("b")).toEqual(truthsIn("a"));
});
