// The list of games, where each that awaits a move has a form to send it.

import "../lib/send.js";
