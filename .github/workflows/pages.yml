name: Test and publish

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # The installation tests clone this clone.
      - uses: actions/setup-node@v7
        with:
          node-version: 22
      - uses: actions/cache@v6
        with:
          path: |
            ~/.cache/trellis
            data
          key: ${{ runner.os }}-${{ hashFiles('scripts/**', 'cmake/libraries.cmake', 'tests/python/requirements.txt') }}
      # With the corpora, more tests run and the site offers gmb-course to train on.
      - run: npm run data -- gmb-course conll2000 ud-english-ewt uner-english-ewt
      - run: .ci/run
      - run: npm run test:slow -- tests/install
      - run: npm pack --ignore-scripts --pack-destination dist/site
      - uses: actions/upload-pages-artifact@v5
        with:
          path: dist/site

  # What `npm start` builds must build there, and the program must pass the tests that need no shell.
  other-systems:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest, ubuntu-24.04-arm]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 22
      - uses: ./.github/actions/mingw
        if: runner.os == 'Windows'
      - run: npm run build -- cli wasm package site
      - run: npm run test:ports -- native
      - run: npx vitest run --project quick tests/api/tagger

  wheels:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, macos-15-intel, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - uses: ./.github/actions/mingw
        if: runner.os == 'Windows'
      # pyproject.toml says which wheels are built, and how each is tested.
      - run: python -m pip install cibuildwheel==4.4.0
      - run: python -m cibuildwheel --output-dir wheelhouse
      - uses: actions/upload-artifact@v7
        with:
          name: wheels-${{ matrix.os }}
          path: wheelhouse/*.whl
          if-no-files-found: error

  publish:
    if: github.event_name == 'push'
    needs: test
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
