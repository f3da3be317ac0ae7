import type { SetupDraft } from '../../shared/methods/setup.ts'

/** The editable part of a setup, without the rows that were left blank. */
export function tidyDraft({
  include,
  setup,
  secrets = [],
  run,
  cleanup,
  checks,
  env,
}: SetupDraft): SetupDraft {
  const filled = (commands: string[]): string[] => commands.filter((command) => command.trim())
  return {
    include: include.filter(({ path }) => path.trim()),
    setup: filled(setup),
    secrets: filled(secrets),
    run: run
      .map((app) => ({
        ...app,
        steps: filled(app.steps),
        stop: filled(app.stop),
        secrets: filled(app.secrets ?? []),
      }))
      .filter(({ name, steps }) => name || steps.length > 0),
    cleanup: filled(cleanup),
    checks: filled(checks),
    env,
  }
}

/** One line for each thing that a setup does; none if it does nothing. */
export function describeDraft({
  include,
  setup,
  run,
  cleanup,
  checks,
  env,
}: SetupDraft): { label: string; text: string }[] {
  return [
    { label: 'Copy', text: include.map(({ path, link }) => (link ? `${path} (linked)` : path)).join(', ') },
    { label: 'Set up', text: setup.join('\n') },
    ...run.map(({ name, steps, stop }) => ({ label: `App ${name}`, text: [...steps, ...stop].join('\n') })),
    { label: 'Clean up', text: cleanup.join('\n') },
    { label: 'Check', text: checks.join('\n') },
    {
      label: 'Variables',
      text: Object.entries(env)
        .map(([name, value]) => `${name}=${value}`)
        .join('\n'),
    },
  ].filter(({ text }) => text)
}
