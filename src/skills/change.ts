/** An edit of one file, planned or made. */
export interface Change {
  /** Absolute. */
  path: string;
  /** The old text; absent when the file is new or its text stays. */
  before?: string;
  /** The new text; absent when the file is removed or its text stays. */
  after?: string;
  /** The file's new path. */
  renamedTo?: string;
  /** Set when the file gains the exec bit. */
  executable?: boolean;
}
