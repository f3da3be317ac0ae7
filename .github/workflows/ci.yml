name: Test and build

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
          cache: npm
      # The forge's tests take Gitea from conda-forge.
      - uses: mamba-org/setup-micromamba@v2
      - run: node scripts/install-packages.js
      - name: Build the installers
        run: npm run package -- "-c.extraMetadata.homepage=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
      - uses: actions/upload-artifact@v4
        with:
          name: spinney-${{ matrix.os }}
          path: dist/spinney-*
      - name: Test as root, for real mounts and a network namespace
        if: runner.os == 'Linux'
        run: sudo env "PATH=$PATH" CI=1 bash -c 'git config --global --add safe.directory "*" && .ci/run'
      - name: Test
        if: runner.os != 'Linux'
        run: npm test && npm run test:slow
