// Runs the browser client under Node. Reads a job from standard input and prints its result.
// The job is {client, plan, maxEpsilon, draws, people: [{answers, kept}]}; `client` is source text.

import { createCipheriv } from "node:crypto";
import { readFileSync } from "node:fs";

// ChaCha20 under a fixed key stands in for Web Crypto, so that a statistical test has one outcome.
const stream = createCipheriv("chacha20", Buffer.alloc(32, 1), Buffer.alloc(16));
const getRandomValues = (array) => {
  new Uint8Array(array.buffer).set(stream.update(Buffer.alloc(array.byteLength)));
  return array;
};
Object.defineProperty(globalThis, "crypto", { value: { getRandomValues } });
Math.random = undefined;

const job = JSON.parse(readFileSync(0, "utf8"));
const { Randomizer } = await import(`data:text/javascript,${encodeURIComponent(job.client)}`);

function attempt(action) {
  try {
    return action();
  } catch (error) {
    return { error: error.message };
  }
}

function ask(randomizer, { answers, kept }) {
  const report = randomizer.report(answers, kept);
  const counts = new Map();
  for (let i = 0; i < job.draws; i++) {
    const line = JSON.stringify({ ...randomizer.report(answers, kept), nonce: undefined });
    counts.set(line, (counts.get(line) ?? 0) + 1);
  }
  return { report, described: randomizer.describe(report), counts: Object.fromEntries(counts) };
}

const result = attempt(() => {
  const randomizer = new Randomizer(job.plan, job.maxEpsilon);
  const people = job.people.map((person) => attempt(() => ask(randomizer, person)));
  return { epsilon: randomizer.epsilon, people };
});
console.log(JSON.stringify(result));
