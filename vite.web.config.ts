// The renderer once more, for browsers. One build for both would cut the app's first files into many pieces, each of
// which slows its start. The two share a folder, so a file that is the same in both is there once.
import tailwindcss from '@tailwindcss/vite'
import react from '@vitejs/plugin-react'
import { defineConfig } from 'vite'
import { treeshake } from './electron.vite.config.ts'

export default defineConfig({
  root: 'src/renderer',
  base: './',
  publicDir: 'browser/public',
  plugins: [react(), tailwindcss()],
  worker: { format: 'es' },
  build: {
    outDir: '../../out/renderer',
    emptyOutDir: false,
    target: 'es2024',
    modulePreload: { polyfill: false },
    reportCompressedSize: false,
    chunkSizeWarningLimit: 2000,
    rollupOptions: {
      treeshake,
      input: 'src/renderer/web.html',
      output: {
        codeSplitting: {
          groups: [
            { name: 'web', tags: ['$initial'], priority: 1 },
            // One file for all that the phone's first screen needs. Most of that is in the window too.
            { name: 'first-screen', test: /renderer[\\/]phone[\\/]start\.tsx$/ },
          ],
        },
      },
    },
  },
})
