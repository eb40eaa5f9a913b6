// The jobs that review each pull request.

/** The Kanzaki that a job runs, as its package.json describes it. */
export interface Release {
  name: string;
  /** A copy that is not published has none. */
  repository?: string | { url: string };
  version: string;
}

/** No account can have this name, so a job that still holds it gives its key to nobody. */
export const PLACEHOLDER = "<owner>/<repository>";

/** `a/b`, from any form that npm takes, such as `git+https://github.com/a/b.git`. */
export function nameOnGitHub({ repository = "" }: Release): string {
  const address = typeof repository === "string" ? repository : repository.url;
  return /^(?:github:|.*[/@]github\.com[/:])?([\w-]+\/[\w.-]+?)(?:\.git)?\/?$/.exec(address)?.[1] ?? PLACEHOLDER;
}

export function githubWorkflow(release: Release): string {
  return `name: Kanzaki

on: pull_request

permissions:
  pull-requests: write
  contents: write # only to resolve threads

concurrency:
  group: kanzaki-\${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  review:
    runs-on: ubuntu-latest
    steps:
      # Add no step that installs, builds or tests the change: it could read the key.
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: ${nameOnGitHub(release)}@v${release.version}
        with:
          api-key: \${{ secrets.KANZAKI_API_KEY }}
`;
}

export function gitlabJob(release: Release, stage = "test"): string {
  return `kanzaki:
  stage: ${JSON.stringify(stage)}
  image: node:24
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  needs: []
  inherit:
    default: [tags] # a shared before_script could run the change's code
  resource_group: kanzaki-$CI_MERGE_REQUEST_IID
  cache:
    key: kanzaki-$CI_MERGE_REQUEST_IID
    paths: [.verdicts]
    when: always
  script:
    - npm install --global --ignore-scripts --allow-remote=all "${tarballOf(release)}"
    - kanzaki check --publish --cache-dir .verdicts --no-emit-feedback
`;
}

/** The release workflow puts it there. A name on npm would be anyone's to take until it is published. */
function tarballOf(release: Release): string {
  const { name, version } = release;
  return `https://github.com/${nameOnGitHub(release)}/releases/download/v${version}/${name}-${version}.tgz`;
}
