// A server's clock that a test can put forward, by libfaketime.

import { execFileSync } from "node:child_process";
import { chmodSync, mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Give its `settings` to `start`. */
export function movableClock() {
  const folder = mkdtempSync(join(tmpdir(), "arbiter-clock-"));
  // Postgres may run as another user.
  chmodSync(folder, 0o755);
  let daysAhead = 0;
  const skipDays = (days) => {
    daysAhead += days;
    writeFileSync(join(folder, "next"), `+${daysAhead}d`);
    renameSync(join(folder, "next"), join(folder, "now"));
  };
  skipDays(0);
  const settings = {
    LD_PRELOAD: String(execFileSync("faketime", ["-m", "now", "printenv", "LD_PRELOAD"])).trim(),
    FAKETIME_TIMESTAMP_FILE: join(folder, "now"),
    FAKETIME_NO_CACHE: "1",
    FAKETIME_DONT_FAKE_MONOTONIC: "1",
  };
  return { settings, skipDays, remove: () => rmSync(folder, { recursive: true }) };
}
