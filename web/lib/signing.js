// This browser's Ed25519 key, which cannot be copied out of it, and OpenSSH's forms of keys and signatures.

import { done, openStore } from "./database.js";

const NAMESPACE = "pbem-arbiter";
const ALGORITHM = "ssh-ed25519";

/** Throws what a player can do about it, if this browser cannot sign. @returns {Promise<CryptoKeyPair>} */
async function freshPair() {
  if (!isSecureContext) {
    throw new Error(
      "This page did not come over HTTPS, so your browser will not sign turns here. Try the address with https://, or tell whoever runs this server.",
    );
  }
  const made = crypto.subtle.generateKey("Ed25519", false, ["sign"]).catch(() => {
    throw new Error(
      "This browser cannot make Ed25519 signatures. Update it, or use a current Edge, Chrome, Firefox or Safari.",
    );
  });
  return /** @type {Promise<CryptoKeyPair>} */ (made);
}

/** @returns {Promise<CryptoKeyPair>} */
async function devicePair() {
  const fresh = await freshPair();
  try {
    // One transaction, so that two tabs agree on one key.
    const keys = await openStore("arbiter", "keys");
    return (await done(keys.get("device"))) ?? (await done(keys.add(fresh, "device")).then(() => fresh));
  } catch {
    throw new Error(
      "This browser does not let the site store anything, so it could not remember you. Allow site data here, and try again.",
    );
  }
}

/** Each field after its length, as RFC 4251 has it. @param {(string | ArrayBuffer | number[])[]} fields @returns {number[]} */
function wire(...fields) {
  return fields.flatMap((field) => {
    const bytes = typeof field === "string" ? new TextEncoder().encode(field) : new Uint8Array(field);
    return [0, 0, bytes.length >> 8, bytes.length & 255, ...bytes];
  });
}

/** @param {number[]} bytes @returns {string} */
const base64 = (bytes) => btoa(String.fromCharCode(...bytes));

/** @param {CryptoKeyPair} pair @returns {Promise<number[]>} */
const publicBlob = async (pair) => wire(ALGORITHM, await crypto.subtle.exportKey("raw", pair.publicKey));

/** As the line of a `.pub` file. @returns {Promise<string>} */
export const publicKey = async () => `${ALGORITHM} ${base64(await publicBlob(await devicePair()))}`;

/** A browser may otherwise clear the key to make room. It may ask first, or say no. @returns {void} */
export const askToKeepKey = () => void navigator.storage?.persist?.();

/** What `ssh-keygen -Y sign` would make. @param {string} text @returns {Promise<string>} */
export async function sign(text) {
  const [pair, magic] = [await devicePair(), new TextEncoder().encode("SSHSIG")];
  const hash = await crypto.subtle.digest("SHA-512", new TextEncoder().encode(text));
  const signed = new Uint8Array([...magic, ...wire(NAMESPACE, "", "sha512", hash)]);
  const signature = wire(ALGORITHM, await crypto.subtle.sign("Ed25519", pair.privateKey, signed));
  const blob = [...magic, 0, 0, 0, 1, ...wire(await publicBlob(pair), NAMESPACE, "", "sha512", signature)];
  return `-----BEGIN SSH SIGNATURE-----\n${base64(blob)}\n-----END SSH SIGNATURE-----\n`;
}

/** @param {ArrayBuffer} bytes @returns {Promise<string>} */
export async function sha256(bytes) {
  const hash = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  return [...hash].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}
