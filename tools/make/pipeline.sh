#!/bin/sh
# pipeline.sh TARGET [ARGUMENT...]: what happens before and after the Makefile's rules. It finds which
# tables are due, fetches what they need, calls make with that plan, and sums up.
. tools/make/common.sh
. tools/make/tables.sh
. tools/make/replications.sh

PLAN=$scratch FLAGS='' ready=''

# rules DUE ARGUMENT...: the Makefile's rules, with these tables as those that are due.
rules() {
    stale=$1
    shift
    watch env MAKEFLAGS= "${MAKE:-make}" --no-print-directory BUILD="$BUILD" JOBS="${JOBS:-1}" \
        PLAN="$PLAN" EXPERIMENTS="$experiments" DUE="$stale" FLAGS="$FLAGS" "$@" || exit 1
}

# Each experiment uses every core, but leaves some idle as its last runs end, and a second one fills
# them. The longest start first, so that none is left to end alone.
# run_side_by_side GOAL|VARIABLE=VALUE...: passes on the variables alone.
run_side_by_side() {
    for word; do
        shift
        case $word in *=*) set -- "$@" "$word" ;; esac
    done
    longest_first=$(echo "$ready" | awk 'NR == FNR { cost[$1] = $2; next }
        { for (i = 1; i <= NF; i++) print cost[$i] + 0, i, $i }' tools/make/seconds.tsv - |
        sort -k 1,1nr -k 2,2n | cut -d ' ' -f 3 | paste -s -d ' ' -)
    # Two progress bars cannot share a line, so they are told that the terminal is a plain one.
    rules "$longest_first" -j 2 TERM=dumb "$@" due
}

# target_make GOAL|VARIABLE=VALUE...: runs the tables in `ready`, and makes the goals.
target_make() {
    echo "$(date +%s) $ready" >"$PLAN/events"
    if [ "${JOBS:-1}" -gt 1 ] && [ "$(echo "$ready" | wc -w)" -gt 1 ]; then
        run_side_by_side "$@"
        rules '' "$@"
    else
        rules "$ready" "$@"
    fi
}

# plan NAMES FOLDER: sets `current` to the tables there that have a receipt, and `due` to the rest.
plan() {
    due='' current=''
    for name in $1; do
        if [ -f "$2/$name.tsv" ] && [ -f "$(receipt "$(sources_of "$name")" "$2/$name.tsv")" ]; then
            current="$current $name"
        else
            due="$due $name"
        fi
    done
}

# sum_up GOAL [SEARCHES]
sum_up() {
    if [ -z "$due" ] && [ ! -f "$PLAN/changed" ]; then
        echo "Nothing to do: $1 is up to date."
        return
    fi
    echo
    report "Rerun" "$ready"
    report "Up to date from an earlier run" "$current"
    report "Kept as committed (searches, which make tune reruns)" "${2-}"
    report_stranded "Kept as committed, NOT rerun"
}

# target_update FILE...: runs the chosen experiments that are due, and makes the files. A search is
# run only if its table is missing or is one of the files.
target_update() {
    wanted='' searches=''
    for id in $chosen; do
        if is_search "$id" && [ -f "figures/data/$id.tsv" ] && ! among "figures/data/$id.tsv" "$*"; then
            searches="$searches $id"
        else
            wanted="$wanted $id"
        fi
    done
    plan "$wanted" figures/data
    gather_corpora "$due"
    target_make "$@"
    sum_up "$1" "$searches"
}

# target_quick GOAL: the same at --quick size, which needs no corpus, under $BUILD/quick.
target_quick() {
    FLAGS=--quick quick=$BUILD/quick/figures/data
    # The weaver reads the whole folder, so the table of a renamed experiment must go.
    for file in "$quick"/*.tsv; do
        among "$(basename "$file" .tsv)" "claims $experiments" || rm -f "$file"
    done
    plan "$experiments" "$quick"
    ready=$due
    target_make OUT="$BUILD/quick/" CACHE="$scratch/cache" "$1"
}

# A course may withhold the folder, so only `make solutions` insists that it is there.
has_solutions() {
    set -- solutions/[0-9][0-9]_*.md
    [ -f "$1" ]
}

# The tables and patches that belong to no exercise.
stray_solutions() {
    for file in solutions/data/*.tsv solutions/*.patch; do
        [ ! -f "$file" ] || cut -f 1,2 "$PLAN/commands" | grep -qF "$file" || echo "$file"
    done
}

target_solutions() {
    has_solutions || fail "there is no solutions/NN_name.md; this copy may have been given without"
    pick "ID=$names" 'chapter, and solutions go by chapter' "$CHAPTERS solutions"
    choose_answers
    plan "$answers" solutions/data
    gather_corpora "$due"
    for file in $(stray_solutions | grep '\.tsv$'); do
        say remove "$file"
        rm "$file"
    done
    target_make solutions/solutions.md
    sum_up solutions/solutions.md
}

target_tune() {
    searches=
    for id in $chosen; do
        ! is_search "$id" || searches="$searches $id"
    done
    [ -n "$searches" ] || fail "there is no search for learning rates among:$chosen" 2
    gather_corpora "$searches"
    target_make due
    report "Rerun" "$ready"
    report_stranded "NOT rerun"
    target_check_tuning || echo "Copy the '# best' rates into the chapter's source."
    echo "make all brings the book up to date."
    [ -z "$stranded" ]
}

target_verify() {
    same='' different='' answers=''
    ! has_solutions || choose_answers
    gather_corpora "$chosen $answers"
    target_make DATA="$BUILD/verify" WORKED="$BUILD/verify" CACHE="$scratch/cache" due
    for name in $ready; do
        describe "$name"
        if cmp -s "$committed" "$BUILD/verify/$name.tsv"; then
            same="$same $name"
        else
            different="$different $name"
            diff -u "$committed" "$BUILD/verify/$name.tsv" | sed 12q
        fi
    done
    report "The same, byte for byte" "$same"
    report "DIFFERENT (the new tables are in $BUILD/verify)" "$different"
    report_stranded "NOT verified"
    [ -z "$different$stranded" ]
}

target_replicate() {
    case ${SEED-} in
    '' | *[!0-9]*) fail "replicate needs a whole number as its seed: make replicate SEED=2" 2 ;;
    esac
    among "${RECORD:-no}" 'yes no' || fail "RECORD is yes or no" 2
    seed=$(echo "$SEED" | sed 's/^0*\(.\)/\1/')
    wanted='' old='' new=''
    for id in $chosen; do
        is_search "$id" && ! among "$id" "$names" && continue
        [ -f "figures/data/$id.tsv" ] || fail "figures/data/$id.tsv is missing; run: make ${id%%.*}"
        ! grep -qx "# seed.$seed" "figures/data/$id.tsv" ||
            fail "SEED=$seed is the seed of the committed $id; choose another" 2
        wanted="$wanted $id"
    done
    gather_corpora "$wanted"
    target_make DATA="$BUILD/replicate/$seed" FLAGS="--seed $seed" due
    for id in $ready; do
        old="$old figures/data/$id.tsv" new="$new $BUILD/replicate/$seed/$id.tsv"
    done
    report_stranded "NOT replicated"
    # shellcheck disable=SC2086 # lists of paths with no spaces
    set -- $old new=1 $new
    [ "${RECORD:-no}" = no ] || record_verdicts "$@"
    compare_verdicts "$@"
    [ -z "$stranded" ]
}

# A table whose arms have different learning rates gives its rate as "tuned".
target_robust() {
    wanted=
    for id in $chosen; do
        ! grep -qs '^# setting.rate.tuned$' "figures/data/$id.tsv" || wanted="$wanted $id"
    done
    gather_corpora "$wanted"
    target_make DATA="$BUILD/robust" FLAGS=--equal-rates due
    record_equal_rates
    report_stranded "NOT judged"
    [ -z "$stranded" ]
}

# Writes today's text of tests/fingerprints.tsv into $scratch/fingerprints.
take_fingerprints() {
    target_quick due
    for id in $experiments; do
        printf '%s\t%s\n' "$id" "$(digest <"$quick/$id.tsv")"
    done | { printf 'id\tsha256\n' && cat; } >"$scratch/fingerprints"
}

target_fingerprints() {
    take_fingerprints
    publish "$scratch/fingerprints" tests/fingerprints.tsv
}

# The rest are checks that `make test` makes on committed files. They change none of them.

target_check_fingerprints() {
    take_fingerprints
    diff tests/fingerprints.tsv "$scratch/fingerprints" ||
        fail "these --quick tables have changed; if that is meant, run: make fingerprints all"
}

target_check_solutions() {
    has_solutions || return 0
    target_make CHECK=yes solutions/solutions.md
    choose_answers
    for file in $(stray_solutions); do
        fail "$file belongs to no exercise; remove it"
    done
    for file in solutions/*.patch; do
        [ ! -f "$file" ] || patch_sources "$file"
    done
}

# Fails, naming each, if a committed table used a rate that its search did not find best.
target_check_tuning() {
    awk -F '\t' '
        FNR == 1 { id = FILENAME; sub(/.*\//, "", id); sub(/\.tsv$/, "", id) }
        $1 == "# best" { best[id substr($0, length($1) + 1)] = 1 }
        $1 == "# tuned" { user[++n] = FILENAME; rate[n] = substr($0, length($1) + 2) }
        END {
            for (i = 1; i <= n; i++) {
                if (rate[i] in best) continue
                gsub(/\t/, " ", rate[i])
                print user[i] " used a rate that is not the best of its search: " rate[i]
                wrong = 1
            }
            exit wrong
        }' figures/data/*.tsv >&2
}

target_check_strays() {
    for file in figures/data/*.tsv figures/*.svg figures/diagrams/*.svg; do
        [ -f "$file" ] || continue
        case $file in
        *.tsv) among "$(basename "$file" .tsv)" "claims $experiments" ;;
        *.svg) [ -f "${file%.svg}.gp" ] ;;
        esac || fail "nothing makes $file any more; remove it"
    done
}

choose_experiments
target=target_$(echo "$1" | tr - _)
shift
"$target" "$@"
