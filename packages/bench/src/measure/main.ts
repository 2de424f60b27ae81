// measure FOLDER OUT [--only REGEX] [--overlays]: measures each picture in this process, and gives its CPU time.
import { measureFolder } from "./folder.ts";

await measureFolder(process.argv.slice(2));
