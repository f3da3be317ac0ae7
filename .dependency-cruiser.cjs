/** From the bottom up. An area imports only those before it. */
const AREAS = ['platform', 'checkouts', 'running', 'shipping', 'lifecycle', 'planning', 'remote']
const FEATURE = `src/(?:main/(?:${AREAS.join('|')})|renderer/features)/[^/]+`

const forbid = (name, from, to) => ({ name, severity: 'error', from, to })

module.exports = {
  forbidden: [
    forbid('no-cycles', {}, { circular: true }),
    { ...forbid('no-cycles-between-folders', {}, { circular: true }), scope: 'folder' },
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
      { path: '^src/(bridge|cli|terminal-host|sockets)/' },
      { path: '^src/', pathNot: '^src/($1|shared|sockets)/' },
    ),
    forbid(
      'host-imports-no-other-process',
      { path: '^src/main/' },
      { path: '^src/(bridge|cli|renderer|preload|terminal-host)/' },
    ),
    ...AREAS.map((area, index) =>
      forbid(
        `${area}-imports-nothing-above`,
        { path: `^src/main/${area}/` },
        { path: '^src/main/', pathNot: `^src/main/(${AREAS.slice(0, index + 1).join('|')})/` },
      ),
    ),
    forbid(
      'api-imports-no-wiring',
      { path: '^src/main/api/' },
      { path: '^src/main/(wiring/|desktop/|[^/]+$)' },
    ),
    forbid(
      'window-features-import-no-shell',
      { path: '^src/renderer/features/' },
      { path: '^src/renderer/', pathNot: '^src/renderer/(features|host|ui)/' },
    ),
    forbid(
      'host-and-ui-know-no-feature',
      { path: '^src/renderer/(host|ui)/' },
      { path: '^src/renderer/', pathNot: '^src/renderer/(host|ui)/' },
    ),
    forbid(
      'features-meet-at-their-entries',
      { path: `^(${FEATURE})/` },
      { path: `^${FEATURE}/`, pathNot: ['^$1/', `^${FEATURE}/index\\.ts$`] },
    ),
    forbid(
      'others-enter-a-feature-at-its-entry',
      { path: '^src/', pathNot: `^${FEATURE}/` },
      { path: `^${FEATURE}/`, pathNot: `^${FEATURE}/index\\.ts$` },
    ),
    forbid(
      'electron-only-in-desktop',
      { pathNot: '^src/(main/desktop|preload)/' },
      { path: '(^|node_modules/)electron(/|$)' },
    ),
  ],
  options: { doNotFollow: { path: 'node_modules' }, exclude: '\\.test\\.ts$', tsPreCompilationDeps: true },
}
