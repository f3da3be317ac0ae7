const foundations = 'git|store|terminals|system'
const forbid = (name, from, to) => ({ name, severity: 'error', from, to })

module.exports = {
  forbidden: [
    forbid('no-cycles', {}, { circular: true }),
    forbid('shared-stands-alone', { path: '^src/shared/' }, { path: '^src/', pathNot: '^src/shared/' }),
    forbid(
      'no-node-in-shared-or-renderer',
      { path: '^src/(shared|renderer)/' },
      { dependencyTypes: ['core'] },
    ),
    // The schemas would slow every start.
    forbid(
      'only-types-from-the-contract',
      { path: '^src/(renderer|cli)/' },
      { path: '^src/shared/(methods/|contract|method)', dependencyTypesNot: ['type-only'] },
    ),
    forbid(
      'window-imports-only-shared',
      { path: '^src/(renderer|preload)/' },
      { path: '^src/', pathNot: '^src/($1|shared)/' },
    ),
    forbid(
      'other-processes-import-only-shared-and-sockets',
      { path: '^src/(cli|terminal-host|sockets)/' },
      { path: '^src/', pathNot: '^src/($1|shared|sockets)/' },
    ),
    forbid(
      'host-imports-no-other-process',
      { path: '^src/main/' },
      { path: '^src/(cli|renderer|preload|terminal-host)/' },
    ),
    forbid(
      'foundations-import-no-feature',
      { path: `^src/main/(${foundations})/` },
      { path: '^src/main/', pathNot: `^src/main/(${foundations})/` },
    ),
    forbid(
      'features-import-nothing-above',
      { path: '^src/main/[^/]+/', pathNot: '^src/main/(desktop|api|wiring)/' },
      { path: '^src/main/(desktop/|api/|wiring/|[^/]+$)' },
    ),
    forbid(
      'electron-only-in-desktop',
      { pathNot: '^src/(main/desktop|preload)/' },
      { path: '(^|node_modules/)electron(/|$)' },
    ),
  ],
  options: { doNotFollow: { path: 'node_modules' }, exclude: '\\.test\\.ts$', tsPreCompilationDeps: true },
}
