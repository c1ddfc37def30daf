// Fetches nothing twice. A page is loaded afresh when its game changes, so what it has fetched stays true.

import { request } from "./api.js";

/** Enough for a long replay to be gone through again, and no burden on a phone. */
const MOST_KEPT = 200;

/** The least lately used first. @type {Map<string, Promise<string>>} */
const kept = new Map();

/** @param {string} url @returns {Promise<string>} */
export function requestOnce(url) {
  const answer = kept.get(url) ?? request(url);
  kept.delete(url);
  kept.set(url, answer);
  answer.catch(() => kept.delete(url));
  for (const oldest of [...kept.keys()].slice(0, -MOST_KEPT)) kept.delete(oldest);
  return answer;
}

/** @param {string} url @returns {Promise<any>} */
export const getOnce = async (url) => JSON.parse(await requestOnce(url));
