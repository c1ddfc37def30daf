// Joining and signing in.

import { post } from "../lib/api.js";
import { attempt, fieldsOf, onSubmit } from "../lib/forms.js";
import { all, find, go } from "../lib/page.js";
import { askToKeepKey, publicKey } from "../lib/signing.js";

/** Such as "Firefox on Windows". Its owner can rename it. @returns {string} */
function deviceName() {
  const first = (/** @type {Record<string, string>} */ names) =>
    Object.entries(names).find(([sign]) => navigator.userAgent.includes(sign))?.[1];
  const browser = first({ Edg: "Edge", Firefox: "Firefox", Chrome: "Chrome", Safari: "Safari" }) ?? "A browser";
  const system = first({
    Windows: "Windows",
    Android: "Android",
    iPhone: "an iPhone",
    iPad: "an iPad",
    Mac: "a Mac",
    Linux: "Linux",
  });
  return system ? `${browser} on ${system}` : browser;
}

for (const form of all("form.session", HTMLFormElement)) {
  // Says at once if this browser will not do.
  attempt(find("output", HTMLElement, form), async () => void (await publicKey()));
  onSubmit(form, async () => {
    askToKeepKey();
    const { next } = await post("/session", {
      ...fieldsOf(form),
      key: await publicKey(),
      mail: new URLSearchParams(location.search).get("mail"),
      device: deviceName(),
      time_zone: Intl.DateTimeFormat().resolvedOptions().timeZone,
    });
    go(next);
  });
}

for (const device of all("[data-device]", HTMLElement)) {
  publicKey().then((key) => (find(".badge", HTMLElement, device).hidden = key !== device.dataset.device));
}

for (const list of all("datalist#zones", HTMLElement)) {
  list.append(...Intl.supportedValuesOf("timeZone").map((zone) => new Option(zone)));
}
