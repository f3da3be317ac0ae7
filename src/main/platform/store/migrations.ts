/// <reference types="vite/types/importMeta.d.ts" />

/**
 * A script's number is the database's version once it has run. A released one never changes, which a test holds
 * them to: add another.
 */
export function migrations(): string[] {
  const scripts = import.meta.glob<string>('./migrations/*.sql', {
    query: '?raw',
    import: 'default',
    eager: true,
  })
  return Object.entries(scripts)
    .sort(([first], [second]) => (first < second ? -1 : 1))
    .map(([, script]) => script)
}
