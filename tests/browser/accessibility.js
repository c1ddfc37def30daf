// Runs axe-core on a page, as it now stands.

import assert from "node:assert/strict";
import AxeBuilder from "@axe-core/playwright";

const STANDARDS = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"];

/** Fails with each broken rule and where it is broken, or if the page is wider than its window. */
export async function assertAccessible(page) {
  // The legacy mode opens no second page. It skips only frames of other sites, and there are none.
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().withTags(STANDARDS).analyze();
  const faults = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 200)}`));
  assert.deepEqual(faults, [], `${page.url()}\n${faults.join("\n")}`);
  const overflow = await page.locator("html").evaluate((root) => root.scrollWidth - root.clientWidth);
  assert.equal(overflow, 0, `${page.url()} scrolls sideways`);
}
