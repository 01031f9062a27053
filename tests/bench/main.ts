// Usage: deno task bench [CORPUS]
import { corpusAt } from "../corpus/corpus.ts";
import { benchProcesses } from "./processes.ts";
import { benchRecall } from "./recall.ts";
import { benchWorstBodies, benchWorstFiles } from "./worst_files.ts";

const corpus = Deno.args[0] && corpusAt(Deno.args[0]);

await benchProcesses(corpus);
benchWorstFiles();
benchWorstBodies();
if (corpus) benchRecall(corpus);
else console.log("\nSKIPPED: the ranking benchmark needs the corpus's path");
