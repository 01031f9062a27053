// Usage: deno task bench [CORPUS]
import { corpusAt } from "../corpus/corpus.ts";
import { benchProcesses } from "./processes.ts";
import { benchTranscripts } from "./transcripts.ts";
import { benchGrowth, benchTicketGrowth } from "./growth.ts";
import { benchWorstFiles } from "./worst_files.ts";

const corpus = Deno.args[0] && corpusAt(Deno.args[0]);

await benchProcesses(corpus);
await benchTranscripts();
benchWorstFiles();
benchGrowth();
benchTicketGrowth();
if (!corpus) console.log("\nSKIPPED: real skills need the corpus's path");
