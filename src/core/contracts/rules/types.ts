export const TASKS_FOLDER = '.remit/tasks';
export const INTEGRATION_FILE = '.remit/integration.yaml';
export const OUT_FOLDER = '.remit/out';
export const DEFAULT_LEASE_MINUTES = 30;
export const DEFAULT_STOP_CONDITIONS = ['shared-artifact-needed', 'ownership-conflict', 'input-drift'];

export type Acceptance =
  /** A bare string. `command` is set when `name` is one of the integration's checks; without it nothing is run. */
  | { kind: 'check'; name: string; command?: string }
  | { kind: 'run'; command: string }
  | { kind: 'review'; text: string };

/** A file, folder or pattern that a task reads. `sha256` pins the content that the contract was written against. */
export interface Input {
  path: string;
  sha256?: string;
}

export interface SharedArtifact {
  path: string;
  /** The command that rebuilds it after a merge. */
  regenerate?: string;
}

/** What a contract says, normalised. A missing field is empty here, and a reason in preflight. */
export interface Terms {
  id: string;
  title: string;
  owner: string;
  exclusivePaths: string[];
  acceptance: Acceptance[];
  stopConditions: string[];
  inputs: Input[];
  /** Entries of `inputSnapshot` that are prose. */
  inputNotes: string[];
  requestedSharedWrites: string[];
  sharedArtifacts: SharedArtifact[];
  dependsOn: string[];
  resources: string[];
  readOnly: boolean;
}

/** The terms by their keys in a contract's file. Each table of them is typed by this, so none can lack a new one. */
export type ContractField = Exclude<keyof Terms, 'inputs' | 'inputNotes'> | 'inputSnapshot';

export const NO_TERMS: Terms = {
  id: '',
  title: '',
  owner: '',
  exclusivePaths: [],
  acceptance: [],
  stopConditions: [],
  inputs: [],
  inputNotes: [],
  requestedSharedWrites: [],
  sharedArtifacts: [],
  dependsOn: [],
  resources: [],
  readOnly: false,
};

export interface Contract {
  terms: Terms;
  /** From the root, with forward slashes. */
  file: string;
  /** Where the contract starts, counted from 1. */
  line: number;
  /** Where it names checks, which only integration.yaml can tell right from wrong. */
  checkPlaces?: { name: string; line: number; column: number; length: number }[];
}

export interface Counter {
  format: string;
  scan: string[];
}

/** What the guard does about a call that would take another session's work. */
export const GUARD_MODES = ['refuse', 'warn', 'off'] as const;
export type GuardMode = (typeof GUARD_MODES)[number];

/** Under `flexible` only claims are exclusive: other files are open to every task, line by line. */
export const POLICIES = ['strict', 'flexible'] as const;
export type Policy = (typeof POLICIES)[number];

export const isFlexible = ({ policy }: Pick<Integration, 'policy'>): boolean => policy === 'flexible';

export interface Integration {
  owner: string;
  policy?: Policy;
  sharedArtifacts: SharedArtifact[];
  /** Commands by name. Names are other people's text: test for one with `Object.hasOwn`. */
  checks: Record<string, string>;
  globalChecks: string[];
  setup?: string;
  target?: string;
  contracts: string[];
  counters: Record<string, Counter>;
  leaseMinutes: number;
  /** How long a session may be silent and still count as live. */
  sessionMinutes?: number;
  guard?: GuardMode;
  /** How long one check may run. */
  checkTimeoutMinutes: number;
}

export const NO_INTEGRATION: Integration = {
  owner: '',
  sharedArtifacts: [],
  checks: {},
  globalChecks: [],
  contracts: [],
  counters: {},
  leaseMinutes: DEFAULT_LEASE_MINUTES,
  checkTimeoutMinutes: 15,
};

/** Something wrong in a file that a person wrote. The message names the cause and the next step. */
export interface Problem {
  file: string;
  /** Counted from 1, as is `column`. */
  line: number;
  column?: number;
  length?: number;
  severity: 'error' | 'warning';
  code: string;
  message: string;
  /** Text that mends the problem when it replaces the `length` characters at `line` and `column`. */
  replacement?: string;
}
