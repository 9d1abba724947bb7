#!/bin/sh
# step.sh KIND FILE ...: what the Makefile's rules put before their commands. It replaces FILE with
# the command's output only if all went well. With CHECK=yes it fails where it would have written.
. tools/make/common.sh
. tools/make/tables.sh

kind=$1 file=$2 new=$scratch/new
name=$(basename "$file" .tsv)
shift 2

# doing VERB WHAT
doing() {
    [ "$CHECK" != yes ] || fail "$file is stale; run: make book"
    say "$@"
    : >"$PLAN/changed"
}

# How much is done and how long the rest will take, by the usual cost of each experiment and the
# pace so far. One that is still running has had as much time as those that ended beside it. A plan
# of under a minute says nothing, nor does any at its very start or end.
progress() {
    echo "end $name" >>"$PLAN/events"
    [ "$FLAGS" != --quick ] || return 0
    awk -v now="$(date +%s)" '
        NR == FNR { cost[$1] = $2; next }
        FNR == 1 { began = $1; tables = NF - 1; for (i = 2; i <= NF; i++) total += cost[$i] }
        $1 == "start" { running[$2] = 0 }
        $1 == "end" {
            for (other in running) if (other != $2) running[other] += cost[$2]
            delete running[$2]
            done += cost[$2]
            ended++
        }
        END {
            for (other in running) done += running[other] < cost[other] ? running[other] : cost[other]
            if (total < 60 || done < 0.02 * total || done > 0.98 * total) exit
            printf "%-8s %d of %d tables, %d%% of the work, about %d min left\n", "done", ended,
                tables, 100 * done / total, (now - began) * (total - done) / done / 60 + 1
        }' tools/make/seconds.tsv "$PLAN/events"
}

# Adds the processor time of this script's commands to $BUILD/seconds.tsv.
note_seconds() {
    times >"$scratch/times"
    awk -F '[ms ]+' -v name="$name" 'NR == 2 { printf "%s\t%.1f\n", name, 60 * ($1 + $3) + $2 + $4 }' \
        "$scratch/times" >>"$BUILD/seconds.tsv"
}

# table FILE COMMAND...
table() {
    before=$(sources_of "$name")
    doing run "$name${FLAGS:+ $FLAGS}"
    echo "start $name" >>"$PLAN/events"
    watch "$@" >>"$new" || fail "$name failed with status $watch_status, so $file was not written"
    publish "$new" "$file"
    mkdir -p "$BUILD/receipts"
    : >"$(receipt "$before" "$new")"
    [ -n "$FLAGS" ] || note_seconds
    progress
}

# solution FILE FLAG...: the table of an exercise's command. Two notes tell the weaver what was run.
solution() {
    describe "$name"
    printf '# command\t%s\n# patch\t%s\n' "$program $arguments" "$hash" >"$new"
    built=$BUILD
    [ "$patch" = none ] || compile_patched
    # shellcheck disable=SC2046 # the weaver has checked that these are plain words
    table "$built/bin/$chapter" $(echo "$arguments" | sed 's/ --cache [^ ]*//') "$@"
}

# The copy has this build's objects and their dates, so only what the patch touches is compiled.
compile_patched() {
    say compile "$chapter with $patch"
    case $("$MAKE" --version) in *' 3.8'*) sleep 1 ;; esac # It reads dates to the second.
    patch_sources "$patch"
    built=$scratch/sources/build
    mkdir "$built"
    sh tools/make/alone.sh cp -Rp "$BUILD/obj" "$built"
    watch env MAKEFLAGS= "$MAKE" -s -j "$JOBS" -C "$scratch/sources" -f "$PWD/tools/make/compile.mk" \
        BUILD=build "build/bin/$chapter" >/dev/null || fail "the code does not compile with $patch"
}

# seal INPUTS < PICTURE: the last line of an SVG, which ties the picture to what it was drawn
# from. Being in the file, it is right on a fresh clone and under any version of gnuplot.
seal() {
    # shellcheck disable=SC2086 # a list of paths with no spaces
    echo "<!-- SHA-256 of the scripts, the tables and this picture: $(cat $1 - | digest) -->"
}

# figure FILE INPUTS COMMAND... gnuplot can fail and still exit 0, so any word on stderr is a failure.
figure() {
    inputs=$1 script=${file##*figures/}
    shift
    [ "$REDRAW" != yes ] && [ -f "$file" ] &&
        [ "$(tail -n 1 "$file")" = "$(sed '$d' "$file" | seal "$inputs")" ] && return
    doing draw "$file"
    if ! LC_ALL=C.UTF-8 "$@" </dev/null >"$new" 2>"$scratch/errors" ||
        [ -s "$scratch/errors" ] || ! tail -n 3 "$new" | grep -q '</svg>'; then
        cat "$scratch/errors" >&2
        fail "gnuplot could not draw figures/${script%.svg}.gp"
    fi
    echo >>"$new"
    last_line=$(seal "$inputs" <"$new")
    echo "$last_line" >>"$new"
    publish "$new" "$file"
}

# page FILE COMMAND... Weaving is fast, so it is always done and then compared.
page() {
    "$@" >"$new" || fail "could not weave $file"
    cmp -s "$new" "$file" && return
    doing weave "$file"
    publish "$new" "$file"
}

"$kind" "$@"
