# Completion for glassay. It asks the program, so it knows whatever that version knows.
# shellcheck shell=bash

# Adds those lines of standard input that begin with $1. Names come from files, so they are quoted
# and never expanded.
_glassay_offer() {
    local word
    while IFS= read -r word; do
        [[ $word == "$1"* ]] && COMPREPLY+=("$(printf %q "$word")")
    done
}

_glassay() {
    local program=${1/#\~/$HOME} word=$2 previous=$3 command=${COMP_WORDS[1]} help suite=() i
    COMPREPLY=()
    if ((COMP_CWORD == 1)); then
        _glassay_offer "$word" < <("$program" --help | sed -n 's/^  \([a-z][a-z-]*\)  *[A-Z].*/\1/p')
        return
    fi
    for ((i = 2; i < COMP_CWORD; i++)); do
        [[ ${COMP_WORDS[i]} == -- ]] || continue
        # An application's command line: its name, and then files, which the shell offers.
        ((i + 1 == COMP_CWORD)) && [[ $word != */* ]] && _glassay_offer "$word" < <(compgen -c -- "$word")
        return 0
    done
    help=$("$program" "$command" --help 2>/dev/null) || return
    if [[ $word == -* ]]; then
        _glassay_offer "$word" < <(sed -n 's/^  \(-., \)\{0,1\}\(--[a-z-]*\).*/\2/p' <<<"$help")
    elif [[ $previous == = || ($previous == --* && $help == *"$previous="*) ||
        ($previous == -? && $help =~ "$previous, "--[a-z-]+=) ]]; then
        return # an option's value, for which the shell offers files
    elif [[ ${help%%$'\n\n'*} =~ PATTERN|CASE ]]; then
        for ((i = 2; i < COMP_CWORD; i++)); do
            if [[ ${COMP_WORDS[i]} == --suite ]]; then
                [[ ${COMP_WORDS[i + 1]} == = ]] && ((i++))
                suite=(--suite "${COMP_WORDS[i + 1]}")
            fi
        done
        _glassay_offer "$word" < <("$program" list "${suite[@]}" 2>/dev/null)
    fi
}

complete -o default -F _glassay glassay
