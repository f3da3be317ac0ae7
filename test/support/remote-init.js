// The first process of a test's other machine: it gives each connection to a real sshd.
import { spawn } from 'node:child_process'
import { createServer } from 'node:net'

const [socketPath, ...sshd] = process.argv.slice(2)
// It ends with the test, however that ends.
process.stdin.resume().on('end', () => process.exit())
createServer({ pauseOnConnect: true }, (socket) => {
  spawn(sshd[0], sshd.slice(1), { stdio: [socket, socket, 'ignore'] }).on('spawn', () => socket.destroy())
}).listen(socketPath, () => console.log('up'))
