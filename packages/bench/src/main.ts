// npm run bench -- NAME [ARGUMENT...]: runs NAME/main.ts beside this file, which says at its top what it takes.
import { existsSync, readdirSync } from "node:fs";

const entryOf = (name: string): URL => new URL(`./${name}/main.ts`, import.meta.url);
const names = readdirSync(new URL(".", import.meta.url)).filter((name) => existsSync(entryOf(name)));
const [name = ""] = process.argv.splice(2, 1);
if (!names.includes(name)) throw new Error(`name a benchmark: ${names.join(", ")}`);
await import(entryOf(name).href);
