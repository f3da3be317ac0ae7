import { globSync } from 'node:fs'
import { basename } from 'node:path'
import tailwindcss from '@tailwindcss/vite'
import react from '@vitejs/plugin-react'
import { defineConfig } from 'electron-vite'
import type { Plugin } from 'vite'
import { BUILT_AT_FILE } from './src/shared/remote.ts'

// Each `name.program.ts` runs as a process or worker of its own; see src/main/platform/system/programs.ts.
const programs = globSync('src/**/*.program.ts').map((file) => [basename(file, '.program.ts'), file])

/** A feature's entry only names what is public, so a program loads no more of that feature than it imports. */
export const treeshake = {
  moduleSideEffects: [{ test: /\/src\/(main|renderer)\/.+\/index\.ts$/, sideEffects: false }],
}

/** Another machine keeps whichever build is newer. */
const stampBuild: Plugin = {
  name: 'stamp-build',
  generateBundle() {
    this.emitFile({ type: 'asset', fileName: BUILT_AT_FILE, source: String(Date.now()) })
  },
}

export default defineConfig({
  main: {
    plugins: [stampBuild],
    build: {
      target: 'node20',
      rollupOptions: {
        treeshake,
        input: { index: 'src/main/index.ts', ...Object.fromEntries(programs) },
        // Chunks sit beside the entries, so that any module finds the programs from its own address.
        output: { format: 'es', entryFileNames: '[name].js', chunkFileNames: 'chunk-[name]-[hash].js' },
      },
    },
  },
  preload: {
    // A sandboxed preload cannot be an ES module.
    build: { rollupOptions: { output: { format: 'cjs', entryFileNames: '[name].cjs' } } },
  },
  renderer: {
    plugins: [react(), tailwindcss()],
    worker: { format: 'es' },
    build: {
      minify: true,
      reportCompressedSize: false,
      chunkSizeWarningLimit: 2000,
      rollupOptions: { treeshake },
    },
  },
})
