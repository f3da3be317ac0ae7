import { globSync } from 'node:fs'
import { basename } from 'node:path'
import tailwindcss from '@tailwindcss/vite'
import react from '@vitejs/plugin-react'
import { defineConfig } from 'electron-vite'

// Each `name.program.ts` runs as a process or worker of its own; see src/main/system/programs.ts.
const programs = globSync('src/**/*.program.ts').map((file) => [basename(file, '.program.ts'), file])

export default defineConfig({
  main: {
    build: {
      target: 'node20',
      rollupOptions: {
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
    build: { minify: true, reportCompressedSize: false, chunkSizeWarningLimit: 2000 },
  },
})
