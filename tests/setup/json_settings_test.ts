import assert from "node:assert/strict";
import { test } from "node:test";
import { withEntries } from "../../src/setup/json_settings.ts";

test("our entry leaves a group that it shares, and gets a group of its own", () => {
  const [ours, mine] = [{ command: "ours" }, { command: "mine" }];
  const before = JSON.stringify({
    hooks: { Start: [{ hooks: [ours, mine] }] },
  });
  const after = withEntries(
    before,
    { Start: { hooks: [ours] } },
    (command) => command === "ours",
  );
  assert.deepEqual(JSON.parse(after).hooks.Start, [
    { hooks: [mine] },
    { hooks: [ours] },
  ]);
});
