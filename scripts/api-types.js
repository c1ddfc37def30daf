// Writes the API's types for `tsc`, so that the pages' scripts are checked against docs/openapi.json.

import { mkdir, readFile, writeFile } from "node:fs/promises";
import { compile } from "json-schema-to-typescript";

const text = await readFile("docs/openapi.json", "utf8");
const api = JSON.parse(text, (_, value) => {
  // A reference with a description beside it would become a second type.
  return value?.$ref ? { $ref: value.$ref.replace("components/schemas", "$defs") } : value;
});
const $defs = api.components.schemas;
const options = { unreachableDefinitions: true, additionalProperties: false, format: false };
await mkdir("target", { recursive: true });
await writeFile("target/api.d.ts", await compile({ type: "object", $defs }, "Api", options));
