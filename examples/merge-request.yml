# `kanzaki init --ci gitlab` adds this to .gitlab-ci.yml. See docs/pipelines.md.
kanzaki:
  stage: "test"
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
    - npm install --global --ignore-scripts --allow-remote=all "https://github.com/<owner>/<repository>/releases/download/v0.1.0/kanzaki-review-0.1.0.tgz"
    - kanzaki check --publish --cache-dir .verdicts --no-emit-feedback
