"""The CI templates: their own command lines, run job by job on a small repository."""

import itertools
import json
import shutil
import subprocess

import pytest
import yaml

from support import BINARY, GRADIENT, ROOT, make_environment

pytestmark = pytest.mark.unsanitized  # these test shell scripts and git


def combinations(matrix):
    return [dict(zip(map(str.upper, matrix), map(str, values)))
            for values in itertools.product(*matrix.values())]


def github_jobs():
    """For the shards, the merge and the gates: the command lines, and each job's variables."""
    jobs = yaml.safe_load((ROOT / "ci/github-actions.yml").read_text())["jobs"]
    return [([step["run"] for step in job["steps"] if "run" in step][1:],
             combinations(job.get("strategy", {}).get("matrix", {}))) for job in jobs.values()]


def gitlab_jobs():
    jobs = yaml.safe_load((ROOT / "ci/gitlab-ci.yml").read_text())
    return [(job["script"], combinations(job["parallel"]["matrix"][0] if "parallel" in job else {}))
            for name, job in jobs.items() if "script" in job]


def shell(folder, *lines, **variables):
    return subprocess.run(
        ["bash", "-ec", "\n".join(lines)], cwd=folder, capture_output=True, text=True,
        env=make_environment({"GLASSAY": str(BINARY), "GITHUB_STEP_SUMMARY": ""} | variables))


def commit(project):
    done = shell(project.root, "git init -q", "git add techniques golden ci",
                 "git -c user.name=t -c user.email=t@example.invalid commit -qm change",
                 "git rev-parse HEAD")
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


@pytest.fixture
def repository(project):
    project.shader("good", cases=[{"name": "a"}, {"name": "b"}])
    project.shader("changed")
    project.approve_all()
    (project.root / "ci").mkdir()
    shutil.copy(ROOT / "ci/pipeline.sh", project.root / "ci")
    return project


def test_both_templates_run_the_same_jobs():
    github, gitlab = github_jobs(), gitlab_jobs()
    assert github[:2] == gitlab[:2] and github[2][1] == gitlab[2][1]


def test_the_templates_use_the_driver_that_approved_the_goldens(repository):
    (shard, matrix), (merge, _), _ = github_jobs()
    approved = repository.results()["driver"]
    for variables in matrix:
        assert shell(repository.root, *shard, **variables).returncode == 0
    assert shell(repository.root, *merge).returncode == 0
    [path] = (repository.root / "glassay-results").glob("*/junit.xml")
    assert json.loads(path.with_name("results.json").read_text())["driver"] == approved


def test_github_jobs_use_node_24_actions_and_check_out_everything():
    min_versions = {"checkout": 5, "cache": 5, "upload-artifact": 6, "download-artifact": 7}
    jobs = yaml.safe_load((ROOT / "ci/github-actions.yml").read_text())["jobs"]
    for step in [step for job in jobs.values() for step in job["steps"] if "uses" in step]:
        name, version = step["uses"].removeprefix("actions/").split("@v")
        assert int(version) >= min_versions[name]
        assert name != "checkout" or step["with"] == {"submodules": "recursive", "lfs": True}


def evaluate_gitlab_rules(rules, variables):
    """The first matching rule decides. Conditions are `$A`, `$A == B` and `$A != B`, with `&&`."""
    def evaluate_condition(condition):
        left, *rest = [variables.get(word[1:]) if word[0] == "$" else word.strip('"')
                       for word in condition.split()]
        return (left == rest[1]) == (rest[0] == "==") if rest else bool(left)
    for rule in rules:
        if "if" not in rule or all(map(evaluate_condition, rule["if"].split("&&"))):
            return rule.get("when") != "never"
    return False


def list_gitlab_pipeline_jobs(source, **variables):
    """The jobs of a project that includes the template and has a job `user` with no rules."""
    config = yaml.safe_load((ROOT / "ci/gitlab-ci.yml").read_text()) | {"user": {}}
    variables |= {"CI_PIPELINE_SOURCE": source, "CI_DEFAULT_BRANCH": "main"}
    workflow = config.pop("workflow", None)
    if workflow and not evaluate_gitlab_rules(workflow["rules"], variables):
        return set()
    default_rules = [{} if workflow else {"if": '$CI_PIPELINE_SOURCE != "merge_request_event"'}]
    return {name for name, job in config.items() if name[0] != "." and evaluate_gitlab_rules(
        (config.get(job.get("extends"), {}) | job).get("rules", default_rules), variables)}


def test_every_gitlab_pipeline_keeps_the_users_jobs():
    jobs = {"user", "glassay-shard", "glassay-goldens"}
    open_request = {"CI_OPEN_MERGE_REQUESTS": "group/project!1"}
    assert list_gitlab_pipeline_jobs("merge_request_event", **open_request) == jobs | {
        "glassay-against"}
    assert list_gitlab_pipeline_jobs("push", CI_COMMIT_BRANCH="topic", **open_request) == set()
    assert list_gitlab_pipeline_jobs("push", CI_COMMIT_BRANCH="topic") == jobs
    assert list_gitlab_pipeline_jobs("push", CI_COMMIT_TAG="v1") == jobs
    assert list_gitlab_pipeline_jobs("schedule", CI_COMMIT_BRANCH="topic", **open_request) == jobs
    assert list_gitlab_pipeline_jobs("push", CI_COMMIT_BRANCH="main", **open_request,
                                     CI_COMMIT_REF_PROTECTED="true") == jobs


def test_shards_and_merge(repository):
    (shard, matrix), _, _ = github_jobs()
    matrix = [variables | {"DRIVER": name} for variables in matrix for name in ["llvmpipe", "zink"]]
    merge = ["ci/pipeline.sh merge llvmpipe zink"]
    root, results = repository.root, repository.root / "glassay-results"
    repository.shader("changed", GRADIENT.replace("0.5", "0.9"))
    repository.write("ci/expectations/zink-fails.txt", "changed/a,Fail\n")
    for variables in matrix:
        done = shell(root, *shard, **variables)
        assert done.returncode == 0, done.stderr
    assert shell(root, *merge, GITHUB_STEP_SUMMARY=str(root / "page.md")).returncode == 1
    summary = (root / "page.md").read_text()
    assert "llvmpipe `: FAILED" in summary and "zink `: passed" in summary
    assert (results / "llvmpipe/failures.csv").read_text() == "changed/a,Fail\n"
    assert (results / "zink/junit.xml").exists() and (results / "matrix/report.html").exists()

    assert shell(root, "ci/pipeline.sh merge zink").returncode == 0
    shutil.rmtree(results / "shards/zink/2")
    assert shell(root, "ci/pipeline.sh merge zink").returncode == 2
    shutil.rmtree(results / "shards/zink")
    assert shell(root, *merge).returncode == 2
    assert shell(root, "ci/pipeline.sh shard no-such-driver 1/2").returncode == 2
    assert "usage" in shell(root, "ci/pipeline.sh shard zink").stderr
    assert "GLASSAY_SOURCE" in shell(root, "ci/pipeline.sh setup").stderr


def test_the_gates_fetch_the_base_into_a_shallow_clone(repository):
    base = commit(repository)
    repository.shader("changed", GRADIENT.replace("0.5", "0.505"))
    tip = commit(repository)
    clone = repository.root.parent / "runner"
    shell(clone.parent, 'git clone -q --depth 1 "$FROM" runner', FROM=repository.root.as_uri())
    github, gitlab = github_jobs()[2][0], gitlab_jobs()[2][0]
    assert shell(clone, *github, GATE="pictures", BASE=tip).returncode == 0
    done = shell(clone, *gitlab, GATE="pictures", CI_MERGE_REQUEST_DIFF_BASE_SHA=base)
    assert done.returncode == 1, done.stderr
    assert (clone / "glassay-results/pictures/failures.csv").read_text() == "changed/a,Fail\n"

    shell(clone, f"ci/pipeline.sh speed {base} changed --seconds 0.01")
    [record] = json.loads((clone / "glassay-results/speed/results.json").read_text())["cases"]
    assert record["verdict"] == "changed" and record["ratio"] > 0
    assert len(shell(clone, "git worktree list").stdout.splitlines()) == 1

    (clone / "ci/expectations").mkdir(exist_ok=True)
    (clone / "ci/expectations/against-skips.txt").write_text("changed/a\n")
    shell(clone, f"ci/pipeline.sh speed {base} changed --seconds 0.01")
    [record] = json.loads((clone / "glassay-results/speed/results.json").read_text())["cases"]
    assert record["status"] == "skip"


def run_git_script(directory, *lines, **variables):
    """Runs shell lines in which git has an identity and may clone submodules from files."""
    settings = "'user.name=t' 'user.email=t@example.invalid' 'protocol.file.allow=always'"
    done = shell(directory, *lines, GIT_CONFIG_PARAMETERS=settings, **variables)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.strip()


def get_gate_status(clone, base):
    """Runs the `pictures` gate, which must compare t/a with the base and leave no worktree."""
    done = shell(clone, f"ci/pipeline.sh pictures {base} t/a",
                 GIT_CONFIG_PARAMETERS="'protocol.file.allow=always'", GIT_LFS_SKIP_SMUDGE="1")
    assert done.returncode in (0, 1), done.stdout + done.stderr
    worktrees = run_git_script(clone, "git worktree list",
                               "git submodule -q foreach --recursive git worktree list")
    assert "prunable" not in worktrees
    return done.returncode


TINT = "const float tint = 0.5;\n"


def write_including_shader(project, path):
    source = GRADIENT.replace("0.5", "tint").replace("out vec4", f'#include "{path}"\nout vec4')
    project.shader("t", source)


def approve_on_softpipe(project):
    """Goldens from another driver allow a change of one level, so only the base can reveal it."""
    project.check("--driver", "softpipe", status=1)
    project.run("approve")
    project.write("ci/pipeline.sh", (ROOT / "ci/pipeline.sh").read_text()).chmod(0o755)


def test_the_base_has_its_own_revision_of_nested_submodules(project):
    parent = project.root.parent
    project.write("../inner/tint.glsl", TINT)
    write_including_shader(project, "../my lib/inner/tint.glsl")
    run_git_script(
        parent, "cd inner", "git init -q", "git add .", "git commit -qm base",
        "git init -q ../outer", "cd ../outer", "git submodule -q add ../inner",
        "git commit -qm base", 'cd "$APP"', "git init -q",
        'git submodule -q add "$OUTER" "techniques/my lib"',
        "git submodule -q update --init --recursive",
        APP=str(project.root), OUTER=(parent / "outer").as_uri())
    approve_on_softpipe(project)
    base = commit(project)

    run_git_script(project.root, 'git mv "techniques/my lib" techniques/moved')
    write_including_shader(project, "../moved/inner/tint.glsl")
    moved = commit(project)
    project.write("../inner/tint.glsl", TINT.replace("0.5", "0.505"))
    run_git_script(
        parent, "git -C inner commit -qam change", "git -C outer submodule -q update --remote",
        "git -C outer commit -qam change",
        'git -C "$APP" submodule -q update --remote --recursive', APP=str(project.root))
    tip = commit(project)
    run_git_script(parent, 'git clone -q --depth 1 --recurse-submodules --shallow-submodules '
                   '"$FROM" runner', FROM=project.root.as_uri())
    assert [get_gate_status(parent / "runner", each) for each in (tip, moved, base)] == [0, 1, 1]

    (parent / "outer").rename(parent / "deleted")
    done = shell(parent / "runner", f"ci/pipeline.sh pictures {base}")
    assert done.returncode == 2 and f"cannot check out the base commit {base}" in done.stderr


def test_the_base_has_its_lfs_files(project):
    write_including_shader(project, "tint.glsl")
    project.write("techniques/t/tint.glsl", TINT)
    project.write("techniques/t/.gitattributes", "*.glsl filter=lfs -text\n")
    run_git_script(project.root, "git init -q", "git lfs install --local")
    approve_on_softpipe(project)
    base = commit(project)
    project.write("techniques/t/tint.glsl", TINT.replace("0.5", "0.505"))
    tip = commit(project)
    run_git_script(project.root.parent, 'git clone -q --depth 1 "$FROM" runner', "cd runner",
                   "git lfs install --local", "git lfs pull", FROM=project.root.as_uri())
    assert [get_gate_status(project.root.parent / "runner", each) for each in (tip, base)] == [0, 1]


@pytest.mark.parametrize("candidate", ["25.0.7-2", "(none)", None])
def test_osmesa_is_installed_only_where_the_release_has_it(project, candidate):
    """The mock apt, like a fresh container's, knows no package before `apt-get update`."""
    policy = f"libosmesa6:\n  Installed: (none)\n  Candidate: {candidate}" if candidate else ""
    mocks = {
        "id": "echo 0",
        "dpkg-query": 'case $4 in libosmesa6 | gcc) [ -e "$4" ] ;; esac && echo installed',
        "apt-cache": f"[ ! -e updated ] || echo '{policy}'",
        "apt-get": 'echo $1 >>calls; [ $1 != update ] || exec touch updated; shift 4; touch "$@"',
    }
    for name, script in mocks.items():
        project.write(f"bin/{name}", f"#!/bin/sh\n{script}\n").chmod(0o755)
    install = 'PATH=$PWD/bin:$PATH PACKAGES=install "$SCRIPT" build'
    done = shell(project.root, install, install, SCRIPT=str(ROOT / "ci/install-packages.sh"))
    assert done.returncode == 0, done.stderr
    assert (project.root / "gcc").exists()
    assert (project.root / "libosmesa6").exists() == (candidate == "25.0.7-2")
    assert (project.root / "calls").read_text().split() == ["update", "install"]
