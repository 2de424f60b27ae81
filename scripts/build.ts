// Bundles the workspaces into dist/, which is all that the installed package holds.
import { execFileSync } from "node:child_process";
import { copyFileSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join, posix, relative, sep } from "node:path";
import react from "@vitejs/plugin-react";
import { build, type Metafile } from "esbuild";
import { build as buildWithVite } from "vite";
import manifest from "../package.json" with { type: "json" };

const require = createRequire(import.meta.url);
const TYPES = join("dist", "types");
const SHARED_WITH_SERVER = /[\\/]packages[\\/]\w+[\\/]src[\\/]|node_modules[\\/](?:zod|csv-\w+)[\\/]/;

async function bundle(): Promise<Metafile> {
  const { metafile } = await build({
    entryPoints: {
      unchart: "apps/cli/src/main.ts",
      index: "apps/library/src/index.ts",
      "local-model": "packages/vlm/src/local/process.ts",
      "intake-process": "packages/pipeline/src/intake/process.ts",
    },
    outdir: "dist",
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20",
    external: Object.keys(manifest.dependencies),
    metafile: true,
  });
  return metafile;
}

/** A library that is bundled instead of installed is missing from the root's dependencies. */
function checkDependencies({ inputs }: Metafile): void {
  const stray = Object.keys(inputs).find((input) => input.includes("node_modules/"));
  if (stray) throw new Error(`${stray} is used but is not among the dependencies in package.json`);
}

async function bundlePage(): Promise<void> {
  await buildWithVite({
    configFile: false,
    root: "apps/review",
    base: "./",
    plugins: [react()],
    logLevel: "warn",
    build: {
      outDir: "../../dist/page",
      emptyOutDir: true,
      // The page's security policy allows no data: URL.
      assetsInlineLimit: 0,
      license: { fileName: "licenses.md" },
      // The page shares workspaces with the server, and takes from them only what it calls.
      rolldownOptions: { treeshake: { moduleSideEffects: (id) => !SHARED_WITH_SERVER.test(id) } },
    },
  });
}

/** Workspaces are not installed with the package, so declarations must name each other by path. */
function declareTypes(): void {
  const tsc = join(dirname(require.resolve("typescript/package.json")), "bin", "tsc");
  execFileSync(process.execPath, [tsc, "--project", "apps/library"], { stdio: "inherit" });
  for (const name of readdirSync(TYPES, { recursive: true, encoding: "utf8" }).filter((file) =>
    file.endsWith(".d.ts"),
  )) {
    const file = join(TYPES, name);
    const byPath = (_: string, workspace: string): string => {
      const target = join(TYPES, relative(".", require.resolve(workspace)));
      return `"./${relative(dirname(file), target).replaceAll(sep, posix.sep)}"`;
    };
    writeFileSync(
      file,
      readFileSync(file, "utf8")
        .replace(/"(@unchart\/[^"]+)"/g, byPath)
        .replace(/\.ts"/g, '.js"'),
    );
  }
}

rmSync("dist", { recursive: true, force: true });
checkDependencies(await bundle());
for (const network of ["ocr/src/line-reader/line-reader.onnx", "measure/src/perceive/layout.onnx"])
  copyFileSync(join("packages", network), join("dist", basename(network)));
cpSync("packages/queue/src/lua", "dist/lua", { recursive: true });
await bundlePage();
declareTypes();
