import { benchWorstFiles } from "./worst_files.ts";

benchWorstFiles();
