#!/bin/sh
# Installs the Debian or Ubuntu packages that are missing from the named groups.
# A group is the files ci/packages/GROUP*.txt, where NAME? is a package that some releases lack.
# With --list, or PACKAGES=list in the environment, it only prints what is missing.
set -eu

mode=${PACKAGES:-install}
if [ "${1:-}" = --list ]; then
    mode=list
    shift
fi
[ $# -gt 0 ] || set -- build

required=
for group in "$@"; do
    required="$required $(sed 's/#.*//' "$(dirname "$0")/packages/$group"*.txt)"
done
set -f # NAME? is not a glob

if ! command -v dpkg-query >/dev/null; then
    # shellcheck disable=SC2086 # one word a package
    echo "This is not Debian or Ubuntu. Install the equivalents of (? is optional):" $required >&2
    exit 0
fi

find_missing() {
    missing=
    for entry in $required; do
        package=${entry%\?}
        if dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed; then
            continue
        fi
        if [ "$package" = "$entry" ] ||
            LC_ALL=C apt-cache policy "$package" | grep -q 'Candidate: [0-9]'; then
            missing="$missing $package"
        fi
    done
}

find_missing
[ -n "$missing" ] || exit 0

if [ "$mode" = list ]; then
    # shellcheck disable=SC2086
    printf '%s\n' $missing
    exit 0
fi

as_root=
[ "$(id -u)" -eq 0 ] || as_root=sudo
$as_root apt-get update -qq
find_missing # the package index was empty or stale before the update
echo "Installing missing packages:$missing"
# shellcheck disable=SC2086
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
