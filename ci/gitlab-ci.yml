# Copy this and pipeline.sh to ci/, and put `include: ci/gitlab-ci.yml` in .gitlab-ci.yml.
# docs/ci.md explains both.

# Without workflow rules, GitLab leaves every job that has no rules out of a merge request pipeline,
# and that pipeline alone decides the merge. Workflow rules in .gitlab-ci.yml replace these.
workflow:
  rules:
    # A branch with an open merge request needs no second pipeline, unless it may deploy.
    - if: >-
        $CI_PIPELINE_SOURCE == "push" && $CI_COMMIT_BRANCH && $CI_OPEN_MERGE_REQUESTS &&
        $CI_COMMIT_REF_PROTECTED != "true"
      when: never
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - when: always

.glassay:
  image: debian:12
  stage: test
  variables:
    GLASSAY_SOURCE: .  # a checkout of glassay, such as a submodule
    GLASSAY_CACHE: .glassay-cache
    GIT_SUBMODULE_STRATEGY: recursive
  before_script:
    - ci/pipeline.sh setup

glassay-shard:
  extends: .glassay
  parallel:
    matrix:
      - DRIVER: [default]  # the driver that a plain `glassay check` uses
        SHARD: ["1", "2"]
  cache:
    key: glassay-$DRIVER-$SHARD
    paths: [.glassay-cache]
  script:
    - ci/pipeline.sh shard "$DRIVER" "$SHARD/2"
  artifacts:
    when: always
    expire_in: 3 days
    paths: [glassay-results]

glassay-goldens:
  extends: .glassay
  needs: [glassay-shard]
  when: always
  script:
    - ci/pipeline.sh merge default
  artifacts:
    when: always
    paths: [glassay-results]
    exclude: [glassay-results/shards/**/*]
    reports:
      junit: glassay-results/*/junit.xml

glassay-against:
  extends: .glassay
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  parallel:
    matrix:
      - GATE: [pictures, speed]
  cache:
    key: glassay-$GATE
    paths: [.glassay-cache]
  script:
    # A merged-results pipeline builds on the target's tip, and any other on the merge base.
    - ci/pipeline.sh "$GATE" "${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}"
  artifacts:
    when: always
    paths: [glassay-results]
    reports:
      junit: glassay-results/*/junit.xml
