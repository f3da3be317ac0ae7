/** Runs a script's body; a failure is one line, with no stack. @param {() => number | null} body @returns {void} */
export function runScript(body) {
  try {
    process.exitCode = body() ?? 1
  } catch (error) {
    console.error(error instanceof Error ? error.message : error)
    process.exitCode = 1
  }
}
