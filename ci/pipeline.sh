#!/usr/bin/env bash
# The steps of github-actions.yml and gitlab-ci.yml. Run it from the top of the repository.
#
#   setup              install the packages and build glassay
#   shard DRIVER I/N   check one shard; it leaves the verdict to `merge`. The DRIVER `default` is
#                      the one that glassay uses without --driver
#   merge DRIVER...    join each driver's shards, and make the table of cases against drivers
#   pictures COMMIT    check --against that commit
#   speed COMMIT       bench --against that commit
#
# Words after the arguments of shard, pictures and speed go to glassay. docs/ci.md lists the variables.
set -Eeuo pipefail

source=${GLASSAY_SOURCE:-.}
glassay=${GLASSAY:-$source/build/glassay}
suite=${GLASSAY_SUITE:-.}
expectations=${GLASSAY_EXPECTATIONS:-ci/expectations}
results=${GLASSAY_RESULTS:-glassay-results}

usage() {
    echo "usage: $0 setup | shard DRIVER I/N | merge DRIVER... | pictures COMMIT | speed COMMIT" >&2
    exit 2
}

setup() {
    if [ ! -x "$source/ci/install-packages.sh" ]; then
        echo "$source is not a checkout of glassay; GLASSAY_SOURCE names one" >&2
        exit 2
    fi
    "$source/ci/install-packages.sh" build pipeline
    make -C "$source"
}

# find_lists DRIVER [OPTION:SUFFIX]: sets `lists` to the options for the driver's files that exist.
find_lists() {
    local entry file
    lists=()
    for entry in ${2:-baseline:fails.txt skips:skips.txt flakes:flakes.txt durations:durations.csv}; do
        file=$expectations/$1-${entry#*:}
        [ ! -e "$file" ] || lists+=("--${entry%%:*}" "$file")
    done
}

# GitHub shows that file on the job's page.
publish_summary() {
    [ -e "$1/summary.md" ] || return 0
    { cat "$1/summary.md" && echo; } | tee -a "${GITHUB_STEP_SUMMARY:-/dev/null}" >>"$results/summary.md"
}

shard() {
    local driver=$1 part=$2 status=0 driver_option=()
    shift 2
    [ "$driver" = default ] || driver_option=(--driver "$driver")
    find_lists "$driver"
    "$glassay" check --suite "$suite" "${driver_option[@]}" --shard "$part" "${lists[@]}" \
        --out "$results/shards/${driver//:/-}/${part%/*}" "$@" || status=$?
    [ "$status" -le 1 ] || exit "$status"
}

merge() {
    local driver out worst=0 status merged=()
    for driver in "${@//:/-}"; do
        out=$results/$driver status=0
        "$glassay" merge "$results/shards/$driver"/* --out "$out" || status=$?
        worst=$((status > worst ? status : worst))
        publish_summary "$out"
        merged+=("$out")
    done
    [ $# -lt 2 ] || "$glassay" report "${merged[@]}" --out "$results/matrix"
    exit "$worst"
}

# fetch_commit REPOSITORY COMMIT: prints the commit's hash. A CI job's clone is shallow.
fetch_commit() {
    git -C "$1" rev-parse --quiet --verify "$2^{commit}" || {
        git -C "$1" fetch --quiet --no-tags --no-recurse-submodules --depth=1 origin "$2" &&
            git -C "$1" rev-parse --verify 'FETCH_HEAD^{commit}'
    }
}

# `git lfs pull` leaves the pointer files in place unless the filter is configured.
pull_lfs_files() {
    [ -z "$(git -C "$1" ls-files ':(attr:filter=lfs)')" ] ||
        git -C "$1" -c 'filter.lfs.clean=git-lfs clean -- %f' lfs pull
}

# add_worktree REPOSITORY COMMIT DIRECTORY: checks out the commit with its LFS files and submodules.
# A submodule comes from this job's clone of it, which has the credentials for its remote.
add_worktree() {
    local repository=$1 directory=$3 entry path commit
    repositories+=("$repository")
    git -C "$repository" worktree add --quiet --detach "$directory" "$2"
    pull_lfs_files "$directory"
    while IFS= read -r -d '' -u 3 entry; do
        path=${entry#*$'\t'} commit=${entry#160000 }
        if [ ! -e "$repository/$path/.git" ]; then
            # A submodule that this job left uninitialised stays so in the base.
            [[ $(git -C "$repository" ls-tree HEAD -- "$path") != 160000* ]] || continue
        elif commit=$(fetch_commit "$repository/$path" "${commit%% *}"); then
            add_worktree "$repository/$path" "$commit" "$directory/$path"
            continue
        fi
        # The change removes or moves the submodule.
        git -C "$directory" submodule --quiet update --init --recursive -- "$path"
        pull_lfs_files "$directory/$path"
    done 3< <(git -C "$directory" ls-files -z --stage | sed -zn '/^160000 /p')
}
remove_worktrees() {
    local repository
    rm -rf "$base"
    for repository in "${repositories[@]}"; do
        git -C "$repository" worktree prune
    done
}

# gate NAME COMMIT COMMAND...: runs glassay against a checkout of the commit.
gate() {
    local out=$results/$1 revision=$2 commit status=0
    shift 2
    base=$(mktemp -d) repositories=()
    trap remove_worktrees EXIT
    trap 'echo "cannot check out the base commit $revision" >&2; exit 2' ERR
    commit=$(fetch_commit . "$revision")
    add_worktree . "$commit" "$base"
    trap - ERR
    "$glassay" "$@" --suite "$suite" --against "$base/$suite" --out "$out" || status=$?
    publish_summary "$out"
    exit "$status"
}

case ${1:-}:$# in
setup:1) setup ;;
*:[01] | shard:2) usage ;;
shard:* | merge:*) "$@" ;;
pictures:*)
    find_lists against
    gate pictures "$2" check "${lists[@]}" "${@:3}"
    ;;
speed:*)
    find_lists against skips:skips.txt
    gate speed "$2" bench "${lists[@]}" "${@:3}"
    ;;
*) usage ;;
esac
