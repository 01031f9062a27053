import { terminal, write } from "../../host/process.ts";

/** Counts on one line of stderr, once a run has lasted 300 ms. */
export function progress(
  what: string,
): ((done: number, total: number) => void) | undefined {
  if (!terminal("stderr")) return undefined;
  let next = Date.now() + 300;
  let isShown = false;
  return (done, total) => {
    if (done === total && isShown) write("stderr", "\r\x1b[K");
    else if (done < total && Date.now() >= next) {
      write("stderr", `\r${what} ${done} of ${total}`);
      [next, isShown] = [Date.now() + 100, true];
    }
  };
}
