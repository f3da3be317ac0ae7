const LOOK_EVERY_MS = 250

/** For `--on … exec` with no terminal, where sshd leaves a command running when its login ends. */
export function endWithLogin(): void {
  const parent = Number(process.env.SPINNEY_ENDS_WITH_PARENT)
  delete process.env.SPINNEY_ENDS_WITH_PARENT
  if (!parent) return
  // To the whole group, as a terminal's hang-up is.
  setInterval(() => process.ppid !== parent && process.kill(0, 'SIGHUP'), LOOK_EVERY_MS).unref()
}
