// The least that any catalogue hook must do, with the runtime's own calls.
const deno = globalThis.Deno;
const fs = deno ? undefined : globalThis.process.getBuiltinModule("node:fs");
const dir = deno ? deno.args[0] : globalThis.process.argv[2];
const names = deno
  ? Array.from(deno.readDirSync(dir), ({ name }) => name)
  : fs.readdirSync(dir);

const buffer = new Uint8Array(4096);
const decoder = new TextDecoder();
let text = "";
for (const name of names) {
  const file = (deno ?? fs).openSync(`${dir}/${name}/SKILL.md`);
  const size = deno ? file.readSync(buffer) : fs.readSync(file, buffer);
  if (deno) file.close();
  else fs.closeSync(file);
  text += `${decoder.decode(buffer.subarray(0, size)).slice(0, 250)}\n`;
}
console.log(text);
