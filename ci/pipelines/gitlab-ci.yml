# Include it from .gitlab-ci.yml and list your runners in the matrix. docs/pipelines.md explains it.
stages: [build, suite, review]

variables:
  ACCEPT:
    description: The differences were reviewed, so make this pipeline the baseline in spite of them
    value: "no"
    options: ["no", "yes"]

build:
  stage: build
  image: rust:1
  script:
    - ci/pipelines/build-static
  artifacts:
    paths: [perfspec]

suite:
  stage: suite
  parallel:
    matrix:
      # NAME is a tag that only this machine has (a shell executor); CLASS is a profile in ci/runners.
      - NAME: [spr-1, spr-2]
        CLASS: sapphire-rapids
  tags: [$NAME]
  timeout: 30 minutes
  script:
    - ci/pipelines/run-suite "$NAME" "$CLASS" --allow-host-changes
  artifacts:
    when: always
    paths: [results]
    reports:
      junit: junit.xml

review:
  stage: review
  image: rust:1
  # A runner that failed or never answered is what the review is for.
  when: always
  script:
    # The baseline is what this job kept in the default branch's last green pipeline. Only a 404 means there is none.
    - |
      url="$CI_API_V4_URL/projects/$CI_PROJECT_ID/jobs/artifacts/$CI_DEFAULT_BRANCH/download?job=$CI_JOB_NAME"
      status=$(curl --silent --location --header "JOB-TOKEN: $CI_JOB_TOKEN" --output last.zip --write-out '%{http_code}' "$url")
      case $status in
        200) unzip -q last.zip 'results/*' -d last ;;
        404) ;;
        *) echo "cannot fetch the baseline: HTTP $status" >&2; exit 2 ;;
      esac
    - ci/pipelines/review last/results results || [ "$ACCEPT" = yes ]
  artifacts:
    when: always
    expire_in: 90 days
    expose_as: perfspec review
    paths: [review/, results/]
