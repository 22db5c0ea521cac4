export interface Column {
  name: string;
  /** A kept column is sent as it is, and a dropped one is not sent. */
  role: "protect" | "keep" | "drop";
  /** Absent for a category. */
  type?: "integer" | "decimal" | "date" | "month" | "time" | "timestamp" | "duration";
  values?: string[];
  /** Ascending edges: numbers, YYYY-MM-DD, YYYY-MM or HH:MM(:SS). Values outside go to the end bins. */
  bins?: (number | string)[];
  digits?: number;
  nullable?: boolean;
  /** What an undeclared or unreadable answer counts as. A bin is named by its lower edge. */
  other?: string | number;
  /** Whether a missing answer counts as `other` too. */
  missing_as_other?: boolean;
  /** The timestamp whose time of day this column is. It needs no answer of its own. */
  time_of?: string;
  /** Answers that are values of their own, beside the bins. */
  special?: string[];
  /** Spellings of missing beside the schema's. */
  missing?: string[];
  /** For a value, the answers that count as it. */
  merge?: Record<string, (string | MergeRule)[]>;
  /** The column that this one is counted from. The bins are then of the difference. */
  since?: string;
}

/** Answers that begin with `prefix`, or else that lie from `from` up to `below`. */
export interface MergeRule {
  prefix?: string;
  from?: string | number;
  below?: string | number;
}

/** What a page may show. Only `applies_if` has a part in a report. */
export interface Publishing {
  title?: string;
  description?: string;
  /** A language tag, such as "de" or "pt-BR". */
  language?: string;
  columns: PublishedColumn[];
}

export interface PublishedColumn {
  name: string;
  label?: string;
  /** A name for each bin. */
  bands?: string[];
  /** Whether it may be missing where it applies. */
  nullable?: boolean;
  /** For other columns, the values at which this one applies, as `locate` gives them. Missing is "". */
  applies_if?: Record<string, (string | number)[]>;
}

export interface Question {
  columns: string[];
  size: number;
  width: number;
  threshold?: number;
  matrix?: number[][];
}

export interface Form {
  weight: number;
  ask: number;
  questions: number[];
}

/** The parsed JSON that `twofold plan` writes. */
export interface Plan {
  format: number;
  kind: string;
  id: string;
  epsilon_per_person: number;
  schema: { missing: string[]; columns: Column[] };
  publishing?: Publishing;
  /** Only a curator's plan has it, and is refused. */
  trust?: string;
  questions: Question[];
  forms: Form[];
}

/** Values by column name. They are spelled as edges are; null and "" are missing. */
export type Answers = Record<string, string | number | boolean | null>;

/** `JSON.stringify` makes it a line that `twofold tally` reads. */
export interface Report {
  format: 1;
  plan: string;
  fold: number;
  answers: { q: number; set: number[] }[];
  kept?: Record<string, string>;
  nonce: string;
}

/** Turns one person's answers into a report. Errors name a column, and never show an answer. */
export class Randomizer {
  /**
   * The plan need not be trusted: it is refused if its thresholds spend more than it states, or
   * more than `maxEpsilon`.
   */
  constructor(plan: Plan, maxEpsilon: number);

  /** What one report spends, computed from the thresholds and rounded up. */
  readonly epsilon: number;

  /**
   * Each call spends ε again, so store the report and resend it if need be: its nonce makes it
   * count once.
   *
   * `answers` has every protected column. `kept` has every column that the plan sends as it is.
   * They are apart so that no plan can have an answer sent in the clear. An answer to a question
   * that does not apply, by `applies_if`, counts as missing.
   */
  report(answers: Answers, kept?: Answers): Report;

  /**
   * Where one column's answer falls, for a form that checks it. This draws and spends nothing, and
   * fails for an answer that `report` would refuse. `values` may hold answers and kept values.
   *
   * `value` is a declared value, a special code, null for missing, or if `binned` the lower edge of
   * a bin. `outside` marks a number beyond the edges, which `report` counts in an end bin.
   */
  locate(
    name: string,
    values: Answers,
  ): { value: string | number | null; binned: boolean; outside: boolean };

  /** Each question of a report, with the values in its set. Missing is null. */
  describe(report: Report): { columns: string[]; values: (string | null)[][] }[];
}
