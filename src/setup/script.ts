/** The version that a copy of the hook names in its header. */
export function versionOf(code: string): string | undefined {
  return /^\/\/ (?:@bun )?skillcat (\d+\.\d+\.\d+)/m.exec(code)?.[1];
}
