// Defines a diagnostic, and the problems that reading skills can meet.
/** An error means that a skill will not load or will not work. */
export type Severity = "error" | "warning" | "info";

/** Something wrong with a skill, a directory or a ticket. */
export interface Diagnostic {
  /** A stable, readable id, such as `duplicate-name`. */
  rule: string;
  /** How much it matters. */
  severity: Severity;
  /** Absolute path of the file or folder. */
  path: string;
  /** Counted from 1; 1 when the finding is about the whole file. */
  line: number;
  /** What is wrong. */
  message: string;
  /** What to do about it. */
  hint: string;
  /** The other path involved, such as the skill that shadows this one. */
  related?: string;
  /** Set when `lint --fix` can fix it. */
  fixable?: boolean;
  /** Set by lint in a skill that was installed from elsewhere, which an update overwrites. */
  installed?: boolean;
}

/** The rules that a scan reports, with their severities. Lint uses the same ids. */
export const SCAN_SEVERITIES = {
  "no-skills": "error",
  "directory-missing": "error",
  "directory-is-skill": "warning",
  "unreadable": "error",
  "unwritable": "error",
  "dangling-link": "error",
  "link-as-text": "warning",
  "wrong-file-name": "error",
  "too-deep": "error",
  "trigger-invalid": "warning",
  "duplicate-name": "error",
  "copies-differ": "warning",
  "folder-limit": "error",
  "depth-limit": "info",
  "file-too-large": "warning",
  "not-utf8": "error",
  "front-matter-missing": "error",
  "front-matter-unclosed": "error",
  "front-matter-too-large": "error",
  "front-matter-invalid": "error",
  "merge-conflict": "error",
  "wrong-type": "error",
  "text-cut-by-comment": "warning",
  "description-missing": "error",
} as const;

/** A diagnostic without its path and severity. */
export interface ScanFinding {
  rule: keyof typeof SCAN_SEVERITIES;
  line?: number;
  message: string;
  hint: string;
  related?: string;
}

export function diagnose(path: string, finding: ScanFinding): Diagnostic {
  const { rule, line = 1, ...rest } = finding;
  return { rule, severity: SCAN_SEVERITIES[rule], path, line, ...rest };
}

export function diagnoseUnreadable(path: string, reason: string): Diagnostic {
  return diagnose(path, {
    rule: "unreadable",
    message: `Cannot be read: ${reason}`,
    hint: "Make it a plain file or folder that you may read.",
  });
}

export function diagnoseUnwritable(path: string, reason: string): Diagnostic {
  return diagnose(path, {
    rule: "unwritable",
    message: `Cannot be changed: ${reason}`,
    hint: "Make the file and its folder writable, and run the command again.",
  });
}

export const NOT_UTF8: ScanFinding = {
  rule: "not-utf8",
  message: "The file is not UTF-8 text; save it as UTF-8",
  hint: "It may be UTF-16 or a code page such as Windows-1251.",
};
