# perfspec on a fleet of bare-metal runners. List yours below. perfspec's docs/guides/fleet.md explains this file.
stages: [build, canary-boot, canary-suite, canary-collect, canary-back, canary-returned, boot, suite, collect, back, returned, review]

# NAME is a tag that only this machine has (a shell executor); CLASS is a profile in ci/runners.
.canary:
  variables: { ROLE: canary }
  parallel:
    matrix:
      - NAME: spr-1
        CLASS: sapphire-rapids

.others:
  variables: { ROLE: other }
  parallel:
    matrix:
      - NAME: [spr-2, spr-3]
        CLASS: sapphire-rapids

perfspec-build:
  stage: build
  image: rust:1
  script:
    - ci/pipelines/build-static
  artifacts:
    paths: [perfspec]

# These jobs tell the review which runners to expect, because it cannot read the lists above.
.expect:
  stage: build
  image: rust:1
  script:
    - mkdir -p expected && touch "expected/$NAME"
  artifacts:
    paths: [expected]

perfspec-canary-expect: { extends: [.expect, .canary] }
perfspec-expect: { extends: [.expect, .others] }

# No job on a runner stops the pipeline, except the canary's first and last. The review judges the results.
.on-runner:
  tags: [$NAME]
  timeout: 30 minutes
  dependencies: [perfspec-build]
  allow_failure: true

.boot:
  extends: .on-runner
  rules:
    - if: $KERNEL
  script:
    - ci/pipelines/boot-kernel "$KERNEL"

.suite:
  extends: .on-runner
  rules:
    # The delay gives the runner time to shut down. The job then waits for its runner to come back.
    - if: $KERNEL
      when: delayed
      start_in: 3 minutes
    - when: on_success
  script:
    - ci/pipelines/runner-job suite "$CI_PIPELINE_ID" "$NAME" "$CLASS" --allow-host-changes

# This is a job of its own, so that it also runs after a crash.
.collect:
  extends: .on-runner
  script:
    - ci/pipelines/runner-job collect "$CI_PIPELINE_ID" "$NAME"
  artifacts:
    paths: [results, measures]
    reports:
      junit: junit.xml

.back:
  extends: .boot
  script:
    - ci/pipelines/boot-kernel --back "$KERNEL"

.returned:
  extends: .on-runner
  allow_failure: false
  rules:
    - if: $KERNEL
      when: delayed
      start_in: 3 minutes
  script:
    - ci/pipelines/runner-job returned "$CI_PIPELINE_ID" "$NAME" "$ROLE"

perfspec-canary-boot: { extends: [.boot, .canary], stage: canary-boot, allow_failure: false }
perfspec-canary-suite: { extends: [.suite, .canary], stage: canary-suite }
perfspec-canary-collect: { extends: [.collect, .canary], stage: canary-collect }
perfspec-canary-back: { extends: [.back, .canary], stage: canary-back }
perfspec-canary-returned: { extends: [.returned, .canary], stage: canary-returned }
perfspec-boot: { extends: [.boot, .others], stage: boot }
perfspec-suite: { extends: [.suite, .others], stage: suite }
perfspec-collect: { extends: [.collect, .others], stage: collect }
perfspec-back: { extends: [.back, .others], stage: back }
perfspec-returned: { extends: [.returned, .others], stage: returned }

perfspec-review:
  stage: review
  image: rust:1
  # The review also runs when a runner failed or never answered, because it must report that.
  when: always
  script:
    # The baselines are one file in the project's package registry. Only the default branch changes it.
    - |
      url="$CI_API_V4_URL/projects/$CI_PROJECT_ID/packages/generic/perfspec/1/baselines.tar.gz"
      token="JOB-TOKEN: $CI_JOB_TOKEN"
      mkdir -p baselines
      answer=$(curl --silent --location --header "$token" --output baselines.tar.gz --write-out '%{http_code}' "$url")
      case $answer in
        200) tar -xzf baselines.tar.gz ;;
        404) ;;
        *) echo "cannot fetch the baselines: HTTP $answer" >&2; exit 2 ;;
      esac
      status=0
      ci/pipelines/review-fleet $(ls expected) || status=$?
      if [ "$CI_COMMIT_BRANCH" = "$CI_DEFAULT_BRANCH" ]; then
        tar -czf baselines.tar.gz baselines
        curl --silent --show-error --fail --header "$token" --upload-file baselines.tar.gz --output /dev/null "$url"
      fi
      exit "$status"
  artifacts:
    when: always
    expire_in: 90 days
    paths: [review/, results/, measures/]
