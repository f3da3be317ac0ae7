/// <reference types="vite/types/importMeta.d.ts" />
// A script's number is the database's version once it has run. A released one never changes, which a test holds
// them to: add another.
const scripts = import.meta.glob<string>('./migrations/*.sql', {
  query: '?raw',
  import: 'default',
  eager: true,
})

export const MIGRATIONS: string[] = Object.entries(scripts)
  .sort(([first], [second]) => (first < second ? -1 : 1))
  .map(([, script]) => script)
