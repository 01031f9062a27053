// Quotes a word for each kind of shell.

/** Quotes a word for a POSIX shell, if it needs quotes. */
export function quoteForShell(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word)
    ? word
    : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** Quotes a word for PowerShell, which treats typographic single quotes as quotes too. */
export function quoteForPowerShell(word: string): string {
  return `'${word.replace(/['‘’‚‛]/g, "$&$&")}'`;
}

/**
 * Quotes a Windows path so that cmd, PowerShell and Git Bash all read it. If one of
 * them would expand it within double quotes, it is quoted for the last two only.
 */
export function quoteWindowsPath(path: string): string {
  return /[$`%!“”„]|^\\\\/.test(path) ? quoteForPowerShell(path) : `"${path}"`;
}
