// The survey's sentences, in its language.

/**
 * What sentences.json holds.
 * @typedef {{ language: string, direction: string, sentences: Record<string, string> }} Language
 */

/** @type {Language} Until it has loaded, the page can only say that it has not. */
let current = {
  language: "en",
  direction: "ltr",
  sentences: {
    broken: "The survey could not be opened",
    broken_advice: "Check your connection, and load it again.",
    for_team: "For the team: {cause}",
  },
};

/** The survey's language tag, such as "de" or "pt-BR". */
export const languageTag = () => current.language;

/**
 * A sentence, with each `{name}` replaced by its value.
 * @param {string} key
 * @param {Record<string, string>} values
 */
export function words(key, values = {}) {
  // Where text runs from right to left, a value's own direction must not reorder the sentence.
  const isolated = (value = "") => (current.direction === "rtl" ? `\u2068${value}\u2069` : value);
  return current.sentences[key].replace(/\{(\w+)\}/g, (_, name) => isolated(values[name]));
}

/**
 * @param {number} number
 * @param {Intl.NumberFormatOptions} options
 */
export const numeral = (number, options = {}) =>
  number.toLocaleString(current.language, { maximumFractionDigits: 12, ...options });

/**
 * Takes up a language, and words every element that names a sentence.
 * @param {Language} language
 */
export function speak(language) {
  current = language;
  document.documentElement.lang = language.language;
  document.documentElement.dir = language.direction;
  for (const node of document.querySelectorAll("[data-words]")) {
    node.textContent = words(`${node.getAttribute("data-words")}`);
  }
}
