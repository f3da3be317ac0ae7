name: Test and build

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:

permissions:
  contents: read

jobs:
  # A few minutes on each system, in that system's own shell.
  main-job:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
          cache: npm
      - run: npm run test:main-job

  everything:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
          cache: npm
      # Some tests take their servers from conda-forge.
      - uses: mamba-org/setup-micromamba@v2
      - name: Test as root, for real mounts and a network namespace
        run: sudo env "PATH=$PATH" CI=1 bash -c 'git config --global --add safe.directory "*" && .ci/run'

  installers:
    if: github.ref_type == 'tag'
    needs: [main-job, everything]
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
          cache: npm
      - run: npm run build
      - run: node scripts/package.js "-c.extraMetadata.homepage=${{ github.server_url }}/${{ github.repository }}"
      - uses: actions/upload-artifact@v4
        with:
          name: spinney-${{ matrix.os }}
          path: dist/spinney-*
