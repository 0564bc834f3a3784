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
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # The installation tests clone this clone.
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/trellis
            data
          key: ${{ runner.os }}-${{ hashFiles('scripts/**') }}
      # With the corpora, more tests run and the site offers gmb-course to train on.
      - run: npm run data -- gmb-course conll2000 ud-english-ewt uner-english-ewt
      - run: .ci/run
      - run: npm run test:slow -- tests/install
      - run: npm pack --ignore-scripts --pack-destination dist/site
      - uses: actions/upload-pages-artifact@v3
        with:
          path: dist/site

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
        uses: actions/deploy-pages@v4
