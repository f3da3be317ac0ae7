// The entry of both the app and the bare window that it is compared with. It prints when an element for each
// selector has been painted. No debugger is attached, which would slow and swell both.
import { app, BrowserWindow } from 'electron'

const { BENCH_SELECTORS = '[]', BENCH_ENTRY, HOME } = process.env
/** @param {string} selector @returns {string} */
const painted = (selector) => `new Promise((resolve) => {
  const check = () => document.querySelector(${JSON.stringify(selector)}) ? setTimeout(resolve) : requestAnimationFrame(check)
  requestAnimationFrame(check)
})`
app.on('browser-window-created', (_event, { webContents }) =>
  webContents.once('dom-ready', () => {
    for (const selector of JSON.parse(BENCH_SELECTORS))
      void webContents.executeJavaScript(painted(selector)).then(() => console.log('painted'))
  }),
)

if (BENCH_ENTRY) await import(BENCH_ENTRY)
else {
  app.setPath('userData', `${HOME}/bare`)
  void app
    .whenReady()
    .then(() => new BrowserWindow({ width: 1440, height: 860 }).loadURL('data:text/html,<h1>Bare</h1>'))
}
