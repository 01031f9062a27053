/** An edit of one file, planned or made. */
export interface Change {
  /** Absolute. */
  path: string;
  /** Absent when the file is new. */
  before?: string;
  /** Absent when the file is removed. */
  after?: string;
}
