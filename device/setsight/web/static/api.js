// Requests to the server.

import { state } from "./state.js";
import { tabStorage } from "./storage.js";

/** @typedef {RequestInit & { seconds?: number, json?: unknown }} Options `json` is the body. */

const RETRY_MS = 1000;
const UPLOAD_SECONDS = 360;

/** The server's own reason for saying no. */
export class Refusal extends Error {
  /** @param {string} message */
  constructor(message, status = 0) {
    super(message);
    this.status = status;
  }
}

/** @param {unknown} error */
export const statusOf = (error) => (error instanceof Refusal ? error.status : 0);

/** @param {unknown} error */
export const reasonFor = (error) => (error instanceof Refusal ? error.message : "setsight cannot be reached.");

// A reload keeps the name, and so its place among the viewers.
const viewer = tabStorage.get("viewer") ?? Math.random().toString(36).slice(2);
tabStorage.set("viewer", viewer);

/** @param {string} path @param {Options} options */
export async function ask(path, { seconds = 6, json, body = JSON.stringify(json), ...options } = {}) {
  // Safari 15 has no AbortSignal.timeout.
  const patience = new AbortController();
  setTimeout(() => patience.abort(), 1000 * seconds);
  const headers = { "Setsight-Viewer": viewer };
  const response = await fetch(`api/${path}`, { ...options, body, signal: patience.signal, headers });
  if (response.ok) return response;
  if ([500, 503].includes(response.status)) throw new Error(response.statusText);
  throw new Refusal(await response.text(), response.status);
}

/**
 * The caller must say which of the `Server` types it expects.
 * @type {<Answer>(path: string, options?: Options) => Promise<Answer>}
 */
export const askJson = async (path, options) => (await ask(path, options)).json();

/**
 * For a change that may take the Pi a while.
 * @type {<Answer>(path: string, method: string, json?: unknown) => Promise<Answer>}
 */
export const sendJson = async (path, method, json) => {
  const response = await ask(path, { method, json, seconds: UPLOAD_SECONDS });
  return response.status === 204 ? null : response.json();
};

/**
 * The server would refuse a file over `limit` bytes too, but only after the browser had sent it all.
 * @template Answer @param {string} path @param {File} file @returns {Promise<Answer>}
 */
export async function sendFile(path, file, limit = state.about?.largest_upload ?? Infinity) {
  if (file.size > limit) throw new Refusal(`too large: the limit for an upload is ${limit / 1e6} MB`);
  return askJson(path, { method: "POST", body: file, seconds: UPLOAD_SECONDS });
}

/**
 * Asks for a change. Gives the reason if it was not made, and otherwise null.
 * @param {string} path @param {Options} options
 */
export const tell = (path, options) => ask(path, options).then(() => null, reasonFor);

/** @param {Response} response */
export const pictureIn = async (response) => createImageBitmap(await response.blob());

/** @param {number} milliseconds */
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * Repeats `step` for ever, while it is wanted and the tab is in view. A failure is tried again after a moment.
 * @param {() => Promise<unknown>} step
 * @param {{ wanted?: () => unknown, failed?: (error: unknown) => unknown }} options
 */
export async function keepAsking(step, { wanted = () => true, failed = () => {} } = {}) {
  for (;;) {
    try {
      await (wanted() && !document.hidden ? step() : pause(100));
    } catch (error) {
      failed(error);
      await pause(RETRY_MS);
    }
  }
}
