// Holds each report, and never an answer, until the server has acknowledged it.
//
// A report is drawn once, and sent whatever it says. If people could look first, and send only the
// reports that they like, sending would tell of their answers.

/** @import { Report } from "./twofold.js" */

/**
 * "received" and "duplicate" end a report's journey: it is stored, or an earlier one of the same
 * person is. A "stranded" report answers a plan that the survey no longer has. `cause` is for
 * whoever runs the survey.
 * @typedef {"received" | "duplicate" | "unreachable" | "signed_out" | "refused" | "stranded"} State
 * @typedef {{ state: State, cause?: string }} Outcome
 */

/**
 * A report that waits, with the folder of its survey as `at`. Once it is delivered, the `ticket` by
 * which to ask the server for it takes its place, or `duplicate` if it was not stored.
 * @typedef {{ report?: Report, at?: string, delivered: boolean, ticket?: string, duplicate?: boolean }} Entry
 */

const PREFIX = "twofold report ";
/** Several surveys may share a host, and so a storage. */
const HERE = new URL(".", location.href).pathname;

const LONGEST_REQUEST_MS = 20_000;
const FIRST_PAUSE_MS = 2_000;
const LONGEST_PAUSE_MS = 30_000;

/**
 * A request that gives up in time, and follows no redirect to a sign-in page.
 * @param {string} address
 * @param {RequestInit} options
 */
export async function request(address, options = {}) {
  const stop = new AbortController();
  const timer = setTimeout(() => stop.abort(), LONGEST_REQUEST_MS);
  try {
    const response = await fetch(address, { ...options, redirect: "manual", signal: stop.signal });
    return { status: response.status, text: await response.text() };
  } finally {
    clearTimeout(timer);
  }
}

/** @returns {[string, Entry][]} */
function storedEntries() {
  try {
    return Object.entries(localStorage)
      .filter(([key]) => key.startsWith(PREFIX))
      .map(([key, text]) => [key, JSON.parse(text) ?? {}]);
  } catch {
    // The survey works without storage.
    return [];
  }
}

/**
 * What this browser holds of a survey, before the server has said who signed in.
 * @param {string} plan Its id.
 * @returns {{ ticket?: string, stranded: string[] }} `stranded` has the plan of each report that
 *   waits for an earlier one. It stays in the browser, and is sent if that plan is served again.
 */
export function leftovers(plan) {
  const entries = storedEntries();
  return {
    ticket: entries.find(([key]) => key === PREFIX + plan)?.[1].ticket,
    stranded: entries.flatMap(([, { report, at = HERE }]) =>
      report && report.plan !== plan && at === HERE ? [report.plan] : [],
    ),
  };
}

/**
 * Whether the survey now has another plan than the one that this report answers.
 * @param {Report} report
 */
async function isStranded(report) {
  try {
    const { id } = JSON.parse((await request("plan.json")).text);
    return typeof id === "string" && id !== report.plan;
  } catch {
    return false;
  }
}

/**
 * Whether this is the server's word that it has stored this very report.
 * @param {string} text
 * @param {Report} report
 */
function acknowledges(text, report) {
  try {
    return JSON.parse(text).stored === report.nonce;
  } catch {
    return false;
  }
}

/**
 * @param {Report} report
 * @param {string} person The server refuses the report if somebody else has signed in since.
 * @returns {Promise<Outcome>}
 */
async function post(report, person) {
  const json = "application/json";
  const headers = {
    "Content-Type": json,
    Accept: json,
    ...(person && { "Twofold-Person": person }),
  };
  const options = { method: "POST", headers, body: JSON.stringify(report) };
  const response = await request("reports", options).catch(() => null);
  if (!response) return { state: "unreachable" };
  const { status, text } = response;
  if (status === 200 && acknowledges(text, report)) return { state: "received" };
  if (status === 409 && text.includes("answered already")) return { state: "duplicate" };
  const cause = `error ${status}${/^[^<]{1,200}$/.test(text) ? `: ${text.trim()}` : "."}`;
  if ([400, 403, 413].includes(status) && (await isStranded(report))) {
    return { state: "stranded", cause };
  }
  // A redirect has the status 0. Any other success is somebody else's page.
  if (status < 400 || status === 401 || status === 403) return { state: "signed_out" };
  return { state: [400, 409, 413, 415].includes(status) ? "refused" : "unreachable", cause };
}

export class Outbox {
  #key;
  #kiosk;
  #person;
  #tell;
  /** @type {Map<string, Entry>} What the browser would not store. It lasts as long as the page. */
  #unstored = new Map();
  /** @type {Map<string, Entry>} What the storage held when it was last read. */
  #seen = new Map();
  #sending = Promise.resolve();
  #pause = FIRST_PAUSE_MS;
  #timer = 0;

  /**
   * A person's device has one entry, which ends as a mark that they have answered. A kiosk has one
   * for each report that waits, and keeps nothing of the others.
   * @param {string} plan Its id.
   * @param {{ kiosk?: boolean, person?: string }} settings
   * @param {(report: Report, outcome: Outcome) => void} tell Hears of every attempt.
   */
  constructor(plan, { kiosk = false, person = "" }, tell) {
    this.#key = `${PREFIX}${plan} ${person}`.trim();
    this.#person = person;
    this.#kiosk = kiosk;
    this.#tell = tell;
    addEventListener("online", () => this.flush());
    addEventListener("beforeunload", (event) => {
      if (!this.durable) event.preventDefault();
    });
  }

  /** Whether this device has drawn a report, in any tab. */
  get used() {
    return this.#entries().size > 0;
  }

  /** What became of a person's report, once it no longer waits. */
  get finalState() {
    const entry = this.#entries().get(this.#key);
    return entry?.delivered ? (entry.duplicate ? "duplicate" : "received") : undefined;
  }

  /** Lets a person whose report the server has lost answer again. */
  forget() {
    if (this.finalState) this.#save(this.#key, null);
  }

  /** @returns {[string, Report][]} */
  get waiting() {
    return [...this.#entries()].flatMap(([key, { report }]) => (report ? [[key, report]] : []));
  }

  /** Whether every waiting report would outlast the page. */
  get durable() {
    return ![...this.#unstored.values()].some(({ report }) => report);
  }

  /** @param {Report} report */
  add(report) {
    const key = this.#kiosk ? `${this.#key} kiosk ${report.nonce}` : this.#key;
    this.#save(key, { report, at: HERE, delivered: false });
    this.#pause = FIRST_PAUSE_MS;
    this.flush();
  }

  /** Sends what waits, after any attempt that is under way, and goes on until nothing does. */
  flush() {
    const attempt = () => this.#attempt();
    this.#sending = this.#sending.then(attempt, attempt);
  }

  async #attempt() {
    clearTimeout(this.#timer);
    for (const [key, report] of this.waiting) {
      const outcome = await post(report, this.#person);
      if (outcome.state === "received") this.#close(key, { ticket: report.nonce });
      if (outcome.state === "duplicate") this.#close(key, { duplicate: true });
      this.#tell(report, outcome);
      // The others would fare no better.
      if (["unreachable", "signed_out", "stranded"].includes(outcome.state)) break;
    }
    if (this.waiting.length === 0) return;
    this.#timer = setTimeout(() => this.flush(), this.#pause);
    this.#pause = Math.min(2 * this.#pause, LONGEST_PAUSE_MS);
  }

  /**
   * @param {string} key
   * @param {Pick<Entry, "ticket" | "duplicate">} mark
   */
  #close(key, mark) {
    this.#save(key, this.#kiosk ? null : { delivered: true, ...mark });
  }

  /**
   * @param {string} key
   * @param {Entry | null} entry
   */
  #save(key, entry) {
    this.#unstored.delete(key);
    this.#seen.delete(key);
    try {
      if (entry) localStorage.setItem(key, JSON.stringify(entry));
      else localStorage.removeItem(key);
    } catch {
      if (entry) this.#unstored.set(key, entry);
    }
  }

  /** The storage is read each time, because another tab may have changed it. */
  #entries() {
    /** @param {string} key */
    const ours = (key) =>
      key === this.#key || (this.#kiosk && key.startsWith(`${this.#key} kiosk `));
    const entries = new Map(storedEntries().filter(([key]) => ours(key)));
    // Signing out may clear the storage. A report that vanishes has not been acknowledged.
    for (const [key, entry] of this.#seen) {
      if (entry.report && !entries.has(key)) this.#unstored.set(key, entry);
    }
    this.#seen = entries;
    return new Map([...entries, ...this.#unstored]);
  }
}
