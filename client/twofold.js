// Turns one person's answers into a twofold report, on that person's device.

/** @import { Answers, Column, Form, MergeRule, Plan, Question, Randomizer as Declared, Report } from "./twofold.d.ts" */

/** Probabilities are whole numbers over this. */
const CERTAIN = 2 ** 53;
const MAX_CODES = 65535;
const MAX_KEPT_BYTES = 2 ** 20;
const MINUTES_IN_DAY = 24 * 60;

const pool = new Uint32Array(256);
let unused = 0;

/** 32 bits from Web Crypto. A used word is erased, because it would undo its report's noise. */
function word() {
  if (unused === 0) unused = crypto.getRandomValues(pool).length;
  const drawn = pool[--unused];
  pool[unused] = 0;
  return drawn;
}

/**
 * Exactly uniform in [0, bound). Numbers up to 2^53 are exact, so nothing here is rounded.
 * @param {number} bound
 */
function below(bound) {
  const fair = CERTAIN - (CERTAIN % bound);
  for (;;) {
    const drawn = (word() >>> 11) * 2 ** 32 + word();
    if (drawn < fair) return drawn % bound;
  }
}

/**
 * A uniform choice of `count` different numbers below `size`, by Floyd's algorithm.
 * @param {number} count
 * @param {number} size
 */
function choose(count, size) {
  /** @type {Set<number>} */
  const chosen = new Set();
  for (let top = size - count; top < size; top++) {
    const drawn = below(top + 1);
    chosen.add(chosen.has(drawn) ? top : drawn);
  }
  return [...chosen];
}

/** @param {number[]} numbers */
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/** @param {number[]} numbers */
const product = (numbers) => numbers.reduce((total, number) => total * number, 1);

/** @param {number[]} numbers */
const ascending = (numbers) => numbers.sort((a, b) => a - b);

/**
 * An index, in proportion to its weight.
 * @param {number[]} weights
 */
function pick(weights) {
  let index = 0;
  for (let point = below(sum(weights)); point >= weights[index]; index++) point -= weights[index];
  return index;
}

/**
 * The reported set. It is sorted, because the order of the draws would show the true code.
 * @param {Question} question
 * @param {number} truth
 */
function perturb({ size, width, threshold = 0, matrix }, truth) {
  if (matrix) return [pick(matrix[truth])];
  const set = below(CERTAIN) < threshold ? [truth] : [];
  const others = choose(width - set.length, size - 1);
  return ascending(set.concat(others.map((other) => (other < truth ? other : other + 1))));
}

/**
 * The logarithm of a question's worst likelihood ratio.
 * @param {Question} question
 */
function loss({ size, width, threshold = 0, matrix }) {
  if (matrix) {
    const ratios = matrix.map((_, y) => {
      const weights = ascending(matrix.map((row) => row[y]));
      return (weights[size - 1] - weights[0]) / weights[0];
    });
    return Math.log1p(Math.max(...ratios));
  }
  const inside = BigInt(threshold) * BigInt(size - width);
  const outside = BigInt(CERTAIN - threshold) * BigInt(width);
  const [low, high] = inside < outside ? [inside, outside] : [outside, inside];
  return Math.log1p(Number(high - low) / Number(low));
}

/**
 * @param {unknown} number
 * @param {number} least
 * @param {number} most
 */
const within = (number, least, most) =>
  typeof number === "number" && Number.isInteger(number) && number >= least && number <= most;

/**
 * The number of a column's values, or bins and special codes. It is also the code of missing.
 * @param {Column} column
 */
const present = ({ bins, special = [], values = [] }) =>
  bins ? bins.length - 1 + special.length : values.length;

/** @param {Column} column */
const sizeOf = (column) => present(column) + (column.nullable ? 1 : 0);

/**
 * The code of a column's `other`, or NaN if that names none.
 * @param {Column} column
 */
function otherOf(column) {
  const { other, values = [], special = [], bins } = column;
  const names = bins ? [...bins.slice(0, -1), ...special, ""] : values;
  const code = other === undefined ? -1 : names.indexOf(other);
  return code < 0 ? NaN : code;
}

/**
 * Whether every code that `encode` gives is below the column's size. Any other would stand out in a
 * report, since no other answer could have given it.
 * @param {Column} column
 */
const isSoundColumn = (column) =>
  column.role !== "protect" ||
  (Array.isArray(column.bins ?? column.values) &&
    !(column.bins && column.values) &&
    (column.special === undefined || (Array.isArray(column.special) && !!column.bins)) &&
    (column.bins?.length ?? 2) > 1 &&
    (column.other === undefined || otherOf(column) < sizeOf(column)) &&
    Object.keys(column.merge ?? {}).every((value) => column.values?.includes(value)) &&
    present(column) > 0);

/**
 * Whether `loss` bounds what `perturb` gives away.
 * @param {Question} question
 * @param {Map<string, Column>} columns
 */
function isSoundQuestion({ columns: names, size, width, threshold, matrix }, columns) {
  const sizes = names.map((name) => {
    const column = columns.get(name);
    return column?.role === "protect" ? sizeOf(column) : 0;
  });
  if (!within(size, 2, MAX_CODES) || size !== product(sizes)) return false;
  if (!matrix) return within(width, 1, size - 1) && within(threshold, 1, CERTAIN - 1);
  /** @param {number[]} row */
  const isSoundRow = (row) =>
    row.length === size &&
    row.every((weight) => within(weight, 1, CERTAIN)) &&
    row.reduce((total, weight) => total + BigInt(weight), 0n) === BigInt(CERTAIN);
  return width === 1 && matrix.length === size && matrix.every(isSoundRow);
}

/**
 * @param {Form} form
 * @param {number} count How many questions the plan has.
 */
const isSoundForm = ({ weight, ask, questions }, count) =>
  within(weight, 1, 2 ** 32 - 1) &&
  within(ask, 0, questions.length) &&
  questions.every((q, i) => within(q, i > 0 ? questions[i - 1] + 1 : 0, count - 1));

/** @param {string} text */
const normal = (text) => text.trim().normalize("NFC");

/**
 * The place of `text` in `values`: exactly, or else the only one in another letter case.
 * @param {string[]} values
 * @param {string} text
 */
function find(values, text) {
  const exact = values.map(normal).indexOf(text);
  if (exact >= 0) return exact;
  const folded = values.map((value) => normal(value).toLowerCase());
  const first = folded.indexOf(text.toLowerCase());
  return first === folded.lastIndexOf(text.toLowerCase()) ? first : -1;
}

/**
 * A number, date, month, time, timestamp or duration in whole units, rounded down, or NaN if `text` is not one.
 * @param {Pick<Column, "type" | "digits">} column
 * @param {string} text
 * @returns {number}
 */
function unitsOf({ type, digits = 0 }, text) {
  if (type === "duration") {
    const [, sign, hours, minutes, seconds = 0] =
      /^(-?)(\d{1,7}):([0-5]\d)(?::([0-5]\d))?$/.exec(text) ?? [];
    return (sign ? -1 : 1) * (+hours * 3600 + +minutes * 60 + +seconds);
  }
  if (type === "timestamp") {
    const [day, time = "0:00"] = text.split(/[T ]/);
    const second = unitsOf({ type: "duration" }, time);
    return second >= 0 && second < 86400 ? unitsOf({ type: "date" }, day) * 86400 + second : NaN;
  }
  if (type === "time") {
    const [, hour, minute] = /^(\d\d?):([0-5]\d)(:\d\d)?$/.exec(text) ?? [];
    const minutes = +hour * 60 + +minute;
    return minutes <= MINUTES_IN_DAY ? minutes : NaN;
  }
  if (type === "date" || type === "month") {
    const day = type === "month" && text.length === 7 ? `${text}-01` : text;
    const date = new Date(/^\d{4}-\d\d-\d\d$/.test(day) ? day : NaN);
    if (Number.isNaN(+date) || !date.toISOString().startsWith(day)) return NaN;
    return type === "date" ? +date / 864e5 : date.getUTCFullYear() * 12 + date.getUTCMonth();
  }
  const [, figures, power = 0] = /^([+-]?(?:\d+\.?\d*|\.\d+))(?:e([+-]?\d+))?$/i.exec(text) ?? [];
  return Math.floor(+`${figures}e${+power + digits}`);
}

/**
 * The value whose prefix or range in `merge` takes `text`. The longest prefix comes first.
 * @param {Column} column
 * @param {string} text
 */
function mergedInto({ merge = {} }, text) {
  const folded = text.toLowerCase();
  const number = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text) ? +text : NaN;
  /** @param {string | number} bound */
  const isBelow = (bound) =>
    typeof bound === "number" ? number < bound : folded < bound.toLowerCase();
  /** @param {MergeRule} rule */
  const takes = ({ prefix, from, below }) =>
    prefix === undefined
      ? (typeof (from ?? below) === "number") !== Number.isNaN(number) &&
        (from === undefined || !isBelow(from)) &&
        (below === undefined || isBelow(below))
      : folded.startsWith(prefix.toLowerCase());
  return Object.entries(merge)
    .flatMap(([to, all]) => all.flatMap((one) => (typeof one === "string" ? [] : { ...one, to })))
    .sort((a, b) => (b.prefix?.length ?? 0) - (a.prefix?.length ?? 0))
    .find(takes)?.to;
}

/**
 * The code that a declared spelling gives `value`. Failing that, its units, which may be NaN.
 * @param {Column} column
 * @param {string} value
 * @param {string[]} missing The schema's spellings of missing.
 * @returns {{ code?: number, units: number }}
 */
function match(column, value, missing) {
  const text = normal(value);
  const { values = [], special = [], merge = {} } = column;
  const none = present(column);
  /** @type {(texts: string[], code: (i: number) => number) => [string, number][]} */
  const coded = (texts, code) => texts.map((spelling, i) => [spelling, code(i)]);
  const own = [
    ...coded(special, (i) => none - special.length + i),
    ...coded(column.missing ?? [], () => none),
  ];
  const declared = [
    ...coded(["", ...missing], () => none),
    ...coded(values, (i) => i),
    ...Object.entries(merge).flatMap(([to, entries]) =>
      coded(
        entries.filter((entry) => typeof entry === "string"),
        () => values.indexOf(to),
      ),
    ),
    ...own,
  ];
  const found = find(
    declared.map(([spelling]) => spelling),
    text,
  );
  if (found >= 0) return { code: declared[found][1], units: NaN };
  const merged = mergedInto(column, text);
  if (merged !== undefined) return { code: values.indexOf(merged), units: NaN };
  const units = column.type ? unitsOf(column, text) : NaN;
  // A code with more decimals than the column is no number of it.
  const finer = { type: column.type, digits: (column.digits ?? 0) + 3 };
  /** @param {string} spelling */
  const isExact = (spelling) => Number.isNaN(+spelling) || unitsOf(finer, spelling) % 1000 === 0;
  const same = own.find(([spelling]) => unitsOf(column, spelling) === units && isExact(spelling));
  return same ? { code: same[1], units: NaN } : { units };
}

/**
 * The code of `value`, and whether it is a number beyond the edges.
 * @param {Column} column
 * @param {string} value
 * @param {string[]} missing The schema's spellings of missing.
 * @param {number} start The units of the answer that the column is counted from, or NaN for none.
 * @returns {{ code: number, outside?: boolean }}
 */
function encode(column, value, missing, start = 0) {
  const { bins = [], since, type } = column;
  const { code, units } = match(column, value, missing);
  if (code === undefined && (!column.bins || Number.isNaN(units))) {
    if (otherOf(column) >= 0) return { code: otherOf(column) };
    throw new Error(`column "${column.name}": the plan has no place for this answer.`);
  }
  if (code === present(column) || (code === undefined && Number.isNaN(start))) {
    if (column.nullable) return { code: present(column) };
    if (column.missing_as_other && otherOf(column) >= 0) return { code: otherOf(column) };
    throw new Error(`column "${code === undefined ? since : column.name}" needs an answer.`);
  }
  if (code !== undefined) return { code };
  const overnight = since && type === "time";
  const point = overnight ? (units - start + MINUTES_IN_DAY) % MINUTES_IN_DAY : units - start;
  /** @type {Pick<Column, "type" | "digits">} */
  const difference =
    type === "timestamp" || type === "duration" ? { type: "duration" } : { digits: column.digits };
  const scale = since ? difference : column;
  const reached = bins.map((edge) => unitsOf(scale, `${edge}`) <= point);
  return {
    code: reached.slice(1, -1).filter(Boolean).length,
    outside: !reached[0] || reached[bins.length - 1],
  };
}

/**
 * @param {Column} column
 * @param {number} code
 */
function label(column, code) {
  if (code === present(column)) return null;
  if (!column.bins) return column.values?.[code] ?? null;
  if (code >= column.bins.length - 1)
    return column.special?.[code - column.bins.length + 1] ?? null;
  return `[${column.bins[code]}, ${column.bins[code + 1]})`;
}

/**
 * For each protected column with `applies_if`, the other columns and the values at which it applies.
 * @param {Plan} plan
 * @param {Map<string, Column>} columns
 */
function skipsOf({ publishing }, columns) {
  const skipped = (publishing?.columns ?? []).filter(
    ({ name, applies_if }) => applies_if && columns.get(name)?.role === "protect",
  );
  return new Map(skipped.map(({ name, applies_if = {} }) => [name, Object.entries(applies_if)]));
}

/**
 * A code as a schema names it: a value, a special code, null, or a bin's lower edge.
 * @param {Column} column
 * @param {number} code
 */
function placeOf(column, code) {
  const binned = code < (column.bins?.length ?? 0) - 1;
  return { value: binned ? (column.bins?.[code] ?? null) : label(column, code), binned };
}

/**
 * twofold.d.ts has the contract.
 * @implements {Declared}
 */
export class Randomizer {
  #plan;
  #columns;
  #skips;
  #epsilon;

  /**
   * @param {Plan} plan
   * @param {number} maxEpsilon
   */
  constructor(plan, maxEpsilon) {
    if (!(maxEpsilon > 0)) throw new Error("maxEpsilon must be a positive number.");
    if (plan?.kind !== "plan" || ![1, 2].includes(plan.format)) {
      throw new Error("this is not a twofold plan of format 1 or 2.");
    }
    if ("trust" in plan) throw new Error("a curator's plan collects nothing.");
    if ("records" in plan) throw new Error("a plan for several rows collects nothing.");
    // A copy, so that what was checked is what is used.
    this.#plan = structuredClone(plan);
    const { schema, questions, forms, epsilon_per_person: claimed } = this.#plan;
    this.#columns = new Map(schema.columns.map((column) => [column.name, column]));
    this.#skips = skipsOf(this.#plan, this.#columns);
    if (
      this.#columns.size !== schema.columns.length ||
      ![...this.#skips.keys()].every((name) => this.#columns.get(name)?.nullable) ||
      !schema.columns.every(isSoundColumn) ||
      !questions.every((question) => isSoundQuestion(question, this.#columns)) ||
      !forms.every((form) => isSoundForm(form, questions.length)) ||
      !within(sum(forms.map((form) => form.weight)), 1, 2 ** 32 - 1)
    ) {
      throw new Error("the plan's columns, questions or forms are damaged.");
    }
    const worst = forms.reduce((most, form) => {
      const losses = ascending(form.questions.map((q) => loss(questions[q])));
      return Math.max(most, sum(losses.slice(losses.length - form.ask)));
    }, 0);
    const spent = Math.ceil(worst * (1 + 1e-14) * 1e9) / 1e9;
    // Forgives the rounding of the logarithms, and no more.
    const least = worst * (1 - 1e-14);
    if (!(least <= claimed)) {
      throw new Error(`the plan claims ε = ${claimed} per person, but spends ${spent}.`);
    }
    this.#epsilon = Math.min(spent, claimed);
    if (least > maxEpsilon) {
      throw new Error(`the plan spends ε = ${this.#epsilon} per person, above ${maxEpsilon}.`);
    }
  }

  get epsilon() {
    return this.#epsilon;
  }

  /**
   * @param {Answers} answers
   * @param {Answers} kept
   * @returns {Report}
   */
  report(answers, kept = {}) {
    const { id, questions, forms } = this.#plan;
    // Every answer is checked before any question is drawn, so that a failure tells nothing of it.
    const given = this.#read(answers, "protect");
    const clear = this.#readKept(kept);
    const codeOf = this.#coder({ ...answers, ...kept });
    const codes = new Map(
      given.map(([column]) => [column.name, { code: codeOf(column), size: sizeOf(column) }]),
    );
    const form = forms[pick(forms.map(({ weight }) => weight))];
    const asked = ascending(choose(form.ask, form.questions.length)).map((i) => form.questions[i]);
    /** @param {Question} question */
    const truthOf = (question) =>
      question.columns
        .flatMap((name) => codes.get(name) ?? [])
        .reduce((truth, { code, size }) => truth * size + code, 0);
    return {
      format: 1,
      plan: id,
      fold: below(2),
      answers: asked.map((q) => ({ q, set: perturb(questions[q], truthOf(questions[q])) })),
      ...(Object.keys(clear).length > 0 && { kept: clear }),
      nonce: Array.from({ length: 4 }, () => word().toString(16).padStart(8, "0")).join(""),
    };
  }

  /**
   * @param {string} name
   * @param {Answers} values
   */
  locate(name, values) {
    const column = this.#columns.get(name);
    if (!column || present(column) === 0) {
      throw new Error(`the plan has no values or bins for "${name}".`);
    }
    const { code, outside = false } = this.#encode(column, values);
    return { ...placeOf(column, code), outside };
  }

  /** @param {Report} report */
  describe(report) {
    return report.answers.map(({ q, set }) => {
      const names = this.#plan.questions[q].columns;
      const columns = names.flatMap((name) => this.#columns.get(name) ?? []);
      const sizes = columns.map(sizeOf);
      /** @param {number} code */
      const labels = (code) =>
        columns.map((column, i) =>
          label(column, Math.floor(code / product(sizes.slice(i + 1))) % sizes[i]),
        );
      return { columns: [...names], values: set.map(labels) };
    });
  }

  /**
   * Gives the code of each of one person's answers. An answer to a question that did not apply is
   * missing, and so may make others not apply.
   * @param {Answers} values
   */
  #coder(values) {
    /** @type {Map<Column, number>} */
    const codes = new Map();
    /** @type {(condition: [string, (string | number)[]]) => boolean} */
    const holds = ([name, allowed]) => {
      const other = this.#columns.get(name);
      return !!other && allowed.includes(placeOf(other, codeOf(other)).value ?? "");
    };
    /** @type {(column: Column) => number} */
    const codeOf = (column) => {
      if (!codes.has(column)) {
        codes.set(column, this.#encode(column, values).code);
        // Every condition is read, so that whether one fails does not depend on the others.
        const met = (this.#skips.get(column.name) ?? []).map(holds);
        if (met.includes(false)) codes.set(column, present(column));
      }
      return codes.get(column) ?? NaN;
    };
    return codeOf;
  }

  /**
   * @param {Column} column
   * @param {Answers} values They hold the column's, and the one that it is counted from.
   */
  #encode(column, values) {
    const { missing } = this.#plan.schema;
    /** @param {Column} column */
    const textOf = ({ name }) => `${values[name] ?? ""}`;
    const timestamp = this.#columns.get(column.time_of ?? "");
    if (timestamp) {
      const { units } = match(timestamp, textOf(timestamp), missing);
      const time = Number.isNaN(units) ? "" : new Date(1000 * units).toISOString().slice(11, 16);
      return encode(column, time, missing);
    }
    if (column.since === undefined) return encode(column, textOf(column), missing);
    const base = this.#columns.get(column.since);
    const start = base ? match(base, textOf(base), missing).units : NaN;
    return encode(column, textOf(column), missing, start);
  }

  /**
   * Every column of this role, with its value as text.
   * @param {Answers} values
   * @param {Column["role"]} role
   * @returns {[Column, string][]}
   */
  #read(values, role) {
    for (const name of Object.keys(values)) {
      const actual = this.#columns.get(name)?.role;
      if (actual === role || actual === "drop") continue;
      if (actual === "keep") {
        throw new Error(`the plan sends "${name}" unprotected. If agreed, give it in \`kept\`.`);
      }
      throw new Error(actual ? `"${name}" belongs in \`answers\`.` : `the plan has no "${name}".`);
    }
    return [...this.#columns.values()]
      .filter((column) => column.role === role)
      .map((column) => {
        const name = column.time_of ?? column.name;
        if (!Object.hasOwn(values, name) || values[name] === undefined) {
          throw new Error(`there is no value for column "${name}"; missing is null.`);
        }
        return [column, `${values[name] ?? ""}`];
      });
  }

  /** @param {Answers} kept */
  #readKept(kept) {
    const cells = this.#read(kept, "keep").map(([column, text]) => {
      if (present(column) > 0) encode(column, text, this.#plan.schema.missing);
      if (/[\0\p{Surrogate}]/u.test(text)) throw new Error(`"${column.name}" is not valid text.`);
      return /** @type {const} */ ([column.name, text]);
    });
    if (cells.length > 0 && new Blob([JSON.stringify(cells)]).size > MAX_KEPT_BYTES) {
      throw new Error("the kept values are too long for a report.");
    }
    return Object.fromEntries(cells);
  }
}
