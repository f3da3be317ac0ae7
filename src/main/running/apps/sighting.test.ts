import { expect, test } from 'vitest'
import { parseLsof, parseNetstat } from '../../platform/system/listening-sockets.ts'
import { judge, refusedPortIn } from './sighting.ts'

const QUIET = { listensOn: [], isForwarded: false, refusedPort: null, ageMs: 5000, steadyMs: 5000 }

test.each([
  ['its own port among others', { listensOn: [9229, 20_300] }, 20_300, null],
  ['its own port through Docker', { isForwarded: true }, 20_300, null],
  [
    'a complaint about the port that answers',
    { isForwarded: true, refusedPort: 20_300 },
    null,
    'port-in-use',
  ],
  ['another port of its window', { listensOn: [20_301] }, 20_301, null],
  ['another port, just now', { listensOn: [5173], steadyMs: 100 }, null, null],
  ['another port, for a while', { listensOn: [5173] }, 5173, 'other-port'],
  ['only a debugger', { listensOn: [9229] }, null, null],
  ['only a worker’s port', { listensOn: [41_000] }, null, null],
  ['a complaint', { refusedPort: 3000 }, null, 'port-in-use'],
  ['a complaint, and then the next port', { refusedPort: 5173, listensOn: [5174] }, 5174, 'other-port'],
  ['nothing for a minute', { ageMs: 60_000 }, null, 'no-port'],
])('%s', (_what, seen, servedOn, trouble) => {
  expect(judge({ ...QUIET, ...seen }, 20_300, { first: 20_300, count: 100 })).toEqual({ servedOn, trouble })
})

test.each([
  ['Error: listen EADDRINUSE: address already in use :::3000', 3000],
  ['12:30:45 listen tcp 127.0.0.1:8080: bind: address already in use', 8080],
  ['Port 5173 is in use, trying another one...', 5173],
  ["error while attempting to bind on address ('127.0.0.1', 8000): address already in use", 8000],
  ['Listening on :3000', null],
])('the port in %s', (line, port) => {
  expect(refusedPortIn(`starting\n${line}\n  code: 'EADDRINUSE',`)).toBe(port)
})

test('listeners are read from lsof and from netstat', () => {
  const listeners = [
    { pid: 41, port: 3000 },
    { pid: 41, port: 9229 },
    { pid: 7, port: 5173 },
  ]
  expect(parseLsof('p41\nf23\nn*:3000\nf24\nn127.0.0.1:9229\np7\nf9\nn[::1]:5173\n')).toEqual(listeners)
  const netstat = `  TCP    0.0.0.0:3000    0.0.0.0:0    ABHÖREN    41\r\n  TCP    127.0.0.1:9229    0.0.0.0:0    LISTENING    41\r
  TCP    127.0.0.1:3000    127.0.0.1:50000    ESTABLISHED    41\r\n  TCP    [::1]:5173    [::]:0    LISTENING    7\r\n`
  expect(parseNetstat(netstat)).toEqual(listeners)
})
