name: Kanzaki Review
description: Reviews a pull request against .kanzaki/rules.md, and comments on it without repeating itself.
branding:
  icon: check-square
  color: blue

inputs:
  api-key:
    description: The key of the model's provider. Without one, only pattern rules are checked.
  token:
    description: The token that reads the pull request and comments on it.
    default: ${{ github.token }}
  args:
    description: More flags for `kanzaki check`, such as `--bugs`. They are split at spaces and line ends.

runs:
  using: composite
  steps:
    # No actions/setup-node: it starts yarn in the checkout, where the change can choose yarn's code.
    # The build is not cached either, because jobs that run the change can write to the cache.
    - name: Build Kanzaki
      id: build
      shell: bash
      working-directory: ${{ github.action_path }}
      env:
        ARGS: ${{ inputs.args }}
        NUMBER: ${{ github.event.pull_request.number || github.event.issue.number }}
      run: |
        npm run --silent build
        mkdir -p "$RUNNER_TEMP/kanzaki"
        echo "key=kanzaki-$NUMBER-$GITHUB_JOB-$(cksum <<<"$ARGS" | cut -d ' ' -f 1)-" >>"$GITHUB_OUTPUT"

    - name: Restore the verdicts
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ runner.temp }}/kanzaki
        key: ${{ steps.build.outputs.key }}${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: ${{ steps.build.outputs.key }}

    - name: Review
      shell: bash
      env:
        KANZAKI_API_KEY: ${{ inputs.api-key || env.KANZAKI_API_KEY }}
        KANZAKI_FORGE_TOKEN: ${{ inputs.token }}
        ARGS: ${{ inputs.args }}
        # A fork's token cannot comment, so it gets annotations. Elsewhere they would repeat the threads.
        FORMAT: ${{ github.event_name == 'pull_request' && github.event.pull_request.head.repo.full_name != github.repository && 'github' || 'text' }}
      run: |
        set -o noglob
        node "$GITHUB_ACTION_PATH/dist/kanzaki.js" check --publish --format "$FORMAT" --no-emit-feedback \
          --cache-dir "$RUNNER_TEMP/kanzaki" --summary-file "$GITHUB_STEP_SUMMARY" $ARGS

    # After a failure too, since the next push is its fix.
    - name: Save the verdicts
      if: always() && steps.build.outputs.key
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ runner.temp }}/kanzaki
        key: ${{ steps.build.outputs.key }}${{ github.run_id }}-${{ github.run_attempt }}
