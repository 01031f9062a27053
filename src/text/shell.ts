/** Quotes a word for a POSIX shell, where it needs it. */
export function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word)
    ? word
    : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** Quotes a word for PowerShell, which takes typographic single quotes for quotes too. */
export function powerShellWord(word: string): string {
  return `'${word.replace(/['‘’‚‛]/g, "$&$&")}'`;
}

/**
 * A Windows path as cmd, PowerShell and Git Bash all read it. Where one of them
 * would expand it within double quotes, it is quoted for the last two.
 */
export function windowsWord(path: string): string {
  return /[$`%!“”„]|^\\\\/.test(path) ? powerShellWord(path) : `"${path}"`;
}
