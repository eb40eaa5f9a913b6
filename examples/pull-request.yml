# `kanzaki init --ci github` writes this to .github/workflows/kanzaki.yml. See docs/pipelines.md.
name: Kanzaki

on: pull_request

permissions:
  pull-requests: write
  contents: write # only to resolve threads

concurrency:
  group: kanzaki-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  review:
    runs-on: ubuntu-latest
    steps:
      # Add no step that installs, builds or tests the change: it could read the key.
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: <owner>/<repository>@v0.1.0
        with:
          api-key: ${{ secrets.KANZAKI_API_KEY }}
