# perfspec on a fleet of bare-metal runners. List yours below. perfspec's docs/guides/ci.md explains this file.
stages: [build, test, deploy]

variables:
  KERNEL:
    description: The installed kernel to boot first, as `uname -r` prints it. Leave empty to keep the running kernel
    value: ""
  ACCEPT:
    description: Make this pipeline the baseline (use this on the first run, or after reviewing the differences)
    value: "no"
    options: ["no", "yes"]

.perfspec-runners:
  stage: test
  parallel:
    matrix:
      # NAME is a tag that only this machine has (a shell executor); CLASS is a profile in ci/runners.
      - NAME: [spr-1, spr-2]
        CLASS: sapphire-rapids
  tags: [$NAME]
  timeout: 30 minutes

perfspec-build:
  stage: build
  image: rust:1
  script:
    - ci/pipelines/build-static
  artifacts:
    paths: [perfspec]

perfspec-boot:
  extends: .perfspec-runners
  stage: build
  # A runner that cannot boot must not stop the suite on the others. Its own suite job then fails, because it runs the
  # wrong kernel.
  allow_failure: true
  rules:
    - if: $KERNEL
  script:
    - ci/pipelines/boot-kernel "$KERNEL"

perfspec-suite:
  extends: .perfspec-runners
  rules:
    # The delay gives the runners time to shut down. The job then waits for its runner to come back.
    - if: $KERNEL
      when: delayed
      start_in: 3 minutes
    - when: on_success
  script:
    - ci/pipelines/run-suite "$NAME" "$CLASS" --allow-host-changes --expect-kernel "$KERNEL"
  artifacts:
    when: always
    paths: [results]
    reports:
      junit: junit.xml

perfspec-review:
  stage: deploy
  image: rust:1
  # The review also runs when a runner failed or never answered, because it must report that.
  when: always
  script:
    # The baseline is what this job kept in the default branch's last green pipeline. On the Free tier the job's own
    # token cannot fetch it: set PERFSPEC_API_TOKEN to an access token with the scope read_api.
    - |
      token="JOB-TOKEN: $CI_JOB_TOKEN"
      if [ -n "$PERFSPEC_API_TOKEN" ]; then token="PRIVATE-TOKEN: $PERFSPEC_API_TOKEN"; fi
      url="$CI_API_V4_URL/projects/$CI_PROJECT_ID/jobs/artifacts/$CI_DEFAULT_BRANCH/download?job=$CI_JOB_NAME"
      status=$(curl --silent --location --header "$token" --output last.zip --write-out '%{http_code}' "$url")
      case $status in
        200) unzip -q last.zip 'results/*' -d last ;;
        404) echo "GitLab has no baseline, or hides it from this token; see PERFSPEC_API_TOKEN" >&2 ;;
        *) echo "cannot fetch the baseline: HTTP $status" >&2; exit 2 ;;
      esac
    - ci/pipelines/review last/results results
  artifacts:
    when: always
    expire_in: 90 days
    expose_as: perfspec review
    paths: [review/, results/]
