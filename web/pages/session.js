// Joining and signing in.

import { all, attempt, fieldsOf, find, go, onSubmit, post } from "../lib/api.js";
import { publicKey } from "../lib/signing.js";

for (const form of all("form.session", HTMLFormElement)) {
  // Says at once if this browser will not do.
  attempt(find("output", HTMLElement, form), async () => void (await publicKey()));
  onSubmit(form, async () => {
    const { next } = await post("/session", {
      ...fieldsOf(form),
      key: await publicKey(),
      mail: new URLSearchParams(location.search).get("mail"),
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
