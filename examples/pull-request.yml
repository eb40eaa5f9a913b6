# Copy to .github/workflows/kanzaki.yml. Set the secret KANZAKI_API_KEY, and the variable
# KANZAKI_PACKAGE to the URL of a Kanzaki tarball that you trust.
name: Kanzaki

on: pull_request

permissions:
  contents: read

concurrency:
  group: kanzaki-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  review:
    runs-on: ubuntu-latest
    env:
      VERDICTS: kanzaki-${{ github.event.pull_request.number }}
    steps:
      - uses: actions/setup-node@v4
        with:
          node-version: 22

      # Before the checkout, so that the change cannot choose its own reviewer.
      - run: npm install --global "${PACKAGE:?Set the variable KANZAKI_PACKAGE}"
        env:
          PACKAGE: ${{ vars.KANZAKI_PACKAGE }}

      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false

      - uses: actions/cache/restore@v4
        with:
          path: ${{ runner.temp }}/kanzaki
          key: ${{ env.VERDICTS }}-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: ${{ env.VERDICTS }}-

      - name: Review
        run: kanzaki check --range "$BASE...$HEAD" --policy-from "$BASE" --cache-dir "$RUNNER_TEMP/kanzaki" --format github --no-emit-feedback
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
          HEAD: ${{ github.event.pull_request.head.sha }}
          KANZAKI_API_KEY: ${{ secrets.KANZAKI_API_KEY }}

      # A failed review is the one most worth keeping: the next push is its fix.
      - uses: actions/cache/save@v4
        if: always()
        with:
          path: ${{ runner.temp }}/kanzaki
          key: ${{ env.VERDICTS }}-${{ github.run_id }}-${{ github.run_attempt }}
