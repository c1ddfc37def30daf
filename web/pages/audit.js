// Starts the audit of a game that has changed since its last one.

import { find } from "../lib/page.js";

find("#auditing form", HTMLFormElement).requestSubmit();
