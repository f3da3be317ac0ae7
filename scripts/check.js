// Runs the static checks side by side, and shows each one's output in one piece.
import { exec } from 'node:child_process'

/** @param {string} name @returns {Promise<boolean>} */
function passes(name) {
  return new Promise((resolve) =>
    exec(`npm run --silent ${name}`, { maxBuffer: 1e8 }, (error, stdout, stderr) => {
      console.log(error ? `${stdout}${stderr}✗ ${name}` : `✓ ${name}`)
      resolve(!error)
    }),
  )
}

const results = await Promise.all(['lint', 'format:check', 'types', 'imports', 'dead-code'].map(passes))
process.exitCode = results.every(Boolean) ? 0 : 1
