#!/bin/sh
# What `make all` redoes, what it leaves alone, and what survives a failure.
. tests/e2e/harness.sh
. tests/e2e/project.sh

test_a_fresh_clone_reruns_in_parallel_to_the_same_files() {
    built
    rm -r build
    exits 0 make -j16 toy real all
    ran 'toy.curve toy.other real.score'
    never_says '^(draw|weave)'
    says '^Kept as committed .*toy.rates'
    unchanged
}

test_experiments_run_two_at_a_time_and_the_longest_first() {
    compiled
    rm figures/*.svg book.md
    printf 'toy.curve\t20\ntoy.other\t30\nreal.score\t150\n' >tools/make/seconds.tsv
    exits 0 env MOCK_FAULT=crowded make -j16 JOBS=16 all
    holds -d build/paired
    holds "$(grep '^run' "$work/out" | tail -n 1)" = 'run      toy.curve'
    says '^done +2 of 3 tables'
    cp "$work/built/tools/make/seconds.tsv" tools/make
    unchanged
}

test_a_second_make_does_nothing() {
    built
    touch "$work/before"
    exits 0 make all
    ran ''
    holds "$(cat "$work/out" "$work/err")" = 'Nothing to do: book.md is up to date.'
    holds -z "$(find . -type f -newer "$work/before")"
}

test_a_long_plan_says_how_much_is_done_by_the_cost_of_each_experiment() {
    compiled
    printf 'toy.curve\t150\ntoy.rates\t900\ntoy.other\t30\nreal.score\t20\n' >tools/make/seconds.tsv
    exits 0 make all
    says '^done +1 of 3 tables, 75% of the work, about 1 min left$'
    says '^done +2 of 3 tables, 90% of the work'
    never_says '3 of 3'
    holds "$(tail -n 3 build/seconds.tsv | cut -f 1 | xargs)" = 'toy.curve toy.other real.score'
    rm -r build/receipts
    exits 0 make ID='toy.other real.score' all
    never_says '^done'
}

test_prose_and_plot_edits_run_nothing() {
    built
    echo 'More prose.' >>chapters/01_toy.md
    edit figures/toy.curve.gp 's/lines/points/'
    exits 0 make all
    ran ''
    says '^draw +figures/toy.curve.svg'
    never_says 'both.svg'
    grep -q 'More prose' book.md
}

test_a_comment_in_a_header_recompiles_and_runs_nothing() {
    built
    edit lib/numerics/slope.h 's|$| /* why */|'
    exits 0 make all
    says '^compile +lib/numerics/slope.c'
    ran ''
}

test_a_chapter_edit_reruns_that_chapter_and_the_figures_that_read_it() {
    built
    edit chapters/02_real.c s/100/200/
    exits 0 make all
    ran real.score
    says '^draw +figures/toy.curve-both.svg'
    never_says 'toy.curve.svg'
}

test_code_that_no_chapter_links_reruns_nothing() {
    built
    printf 'int unused(void);\nint unused(void) { return 1; }\n' >lib/lab/unused.c
    exits 0 make all
    says '^link +build/bin/toy'
    ran ''
}

test_a_figure_by_name_gets_the_programs_and_tables_that_it_reads_and_no_more() {
    compiled
    rm figures/*.svg figures/data/toy.curve.tsv build/bin/*
    exits 0 make figures/toy.curve.svg
    ran toy.curve
    holds "$(ls build/bin)" = toy
    exits 0 make ./figures/toy.curve-both.svg
    ran real.score
    unchanged
    exits 0 make figures/toy.curve.svg
    holds "$(cat "$work/out" "$work/err")" = 'Nothing to do: figures/toy.curve.svg is up to date.'

    edit chapters/02_real.c s/100/200/
    exits 0 make figures/toy.curve-both.svg
    ran real.score
    says '^draw +figures/toy.curve-both.svg'
}

test_a_diagram_is_drawn_from_its_style_its_script_and_the_tables_that_it_names() {
    compiled
    rm build/bin/*
    mkdir figures/diagrams
    echo 'set print "-"' >figures/diagrams/style.gp
    echo 'print "<svg></svg>"' >figures/diagrams/a-plan.gp
    echo 'print "<svg>", table("real.score"), "</svg>"' >figures/diagrams/worked.gp
    exits 0 make figures/diagrams/a-plan.svg
    ran ''
    holds -z "$(ls build/bin)"
    exits 0 make figures/diagrams/worked.svg
    ran real.score
    exits 0 make quick
    grep -q build/quick/figures/data/real.score.tsv build/quick/figures/diagrams/worked.svg

    edit chapters/02_real.c s/100/200/
    exits 0 make all
    says '^draw +figures/diagrams/worked.svg'
    never_says 'a-plan.svg|style.svg'
    echo '# A remark.' >>figures/diagrams/style.gp
    exits 1 check figures
    says 'diagrams/a-plan.svg is stale'
    echo 'print nonsense' >>figures/diagrams/a-plan.gp
    exits 2 make book
    says 'could not draw figures/diagrams/a-plan.gp'
    rm figures/diagrams/a-plan.gp
    exits 1 check strays
    says diagrams/a-plan.svg
}

test_a_table_or_the_book_by_name_is_made_if_it_is_stale() {
    compiled
    exits 0 make -n figures/data/toy.curve.tsv figures/toy.curve.svg all
    exits 0 make figures/data/toy.other.tsv figures/data/toy.rates.tsv
    ran 'toy.other toy.rates'
    exits 0 make figures/data/toy.other.tsv
    ran ''
    exits 2 make figures/data/toy.curv.tsv
    says 'toy.curv is no chapter or experiment.*toy.curve'
    rm book.md
    exits 0 make book.md
    ran 'toy.curve real.score'
    unchanged
}

test_make_book_runs_nothing_even_for_a_missing_table() {
    built
    rm figures/data/real.score.tsv
    exits 2 make book
    says 'real.score.tsv is missing; run: make real$'
    ran ''
}

test_two_builds_at_once_both_succeed() {
    command -v flock >/dev/null || skip "there is no flock"
    built
    rm -r build figures/*.svg book.md
    make all >"$work/first" 2>&1 &
    exits 0 make all
    wait $! || wrong "$(cat "$work/first")"
    holds "$(cat "$work/first" "$work/out" | grep -c '^compile  lib/lab/lab.c')" = 1
    unchanged
}

test_only_training_code_changes_the_key_of_the_cache() {
    compiled
    exits 0 make real
    edit lib/lab/lab.c s/300/299/
    exits 0 make real
    holds "$(cut -d ' ' -f 3 "$MOCK_LOG" | uniq | grep -c .)" = 1
    edit lib/numerics/slope.h s/2/3/
    exits 0 make real
    holds "$(cut -d ' ' -f 3 "$MOCK_LOG" | uniq | grep -c .)" = 2
    ran 'real.score real.score real.score'
}

test_new_flags_recompile_and_unsafe_ones_are_left_out() {
    built
    exits 0 make programs V=1 CFLAGS='-O1 -ffast-math -ffp-contract=fast'
    says ' -O1 -ffp-contract=fast .*-ffp-contract=off .*lib/lab/lab.c'
    never_says ' -ffast-math .*lib/lab/lab.c'
    says 'leaving out -ffast-math'
    ran ''
}

test_a_removed_source_leaves_the_library() {
    built
    rm lib/numerics/slope.c
    exits 2 make programs
    says slope
}

test_a_missing_or_edited_file_is_made_again() {
    built
    rm figures/toy.curve.svg book.md figures/data/claims.tsv
    edit figures/data/toy.other.tsv s/102.5/102.6/
    edit figures/toy.curve-both.svg s/black/green/
    exits 0 make all
    ran toy.other
    unchanged
}

test_another_gnuplot_dirties_nothing_until_make_figures() {
    built
    printf '#!/bin/sh\n%s "$@" | sed "s/Produced by/Made by/"\n' "${GNUPLOT:-gnuplot}" >build/other
    chmod +x build/other
    touch figures/*.gp figures/data/*
    exits 0 make all GNUPLOT=build/other
    unchanged
    exits 0 make figures GNUPLOT=build/other
    grep -q 'Made by' figures/toy.curve.svg
    grep -q 'Made by' figures/toy.curve-both.svg
}

test_a_locale_and_a_personal_gnuplot_file_change_nothing() {
    compiled
    find_comma_locale
    echo 'set title "mine"; set decimalsign locale' >"$work/.gnuplot"
    exits 0 env HOME="$work" LC_ALL="$comma" GNUTERM=dumb make all figures
    unchanged
}

test_a_failed_experiment_keeps_its_table_and_is_redone() {
    compiled
    exits 2 env MOCK_FAULT=die make all
    says 'toy.curve failed'
    ran toy.curve
    unchanged
    exits 0 make all
    ran 'toy.curve toy.other real.score'
}

# Starts `make toy`, and sets `experiment` to the process that is half way through its table.
start_and_hang() {
    MOCK_FAULT=hang make toy >"$work/out" 2>"$work/err" &
    maker=$!
    eventually test -s "$MOCK_LOG"
    experiment=$(cut -d ' ' -f 4 "$MOCK_LOG")
}

eventually() {
    tries=100
    until "$@"; do
        tries=$((tries - 1))
        [ "$tries" != 0 ] || wrong "still not true after ten seconds: $*"
        sleep 0.1
    done
}

has_ended() {
    ! kill -0 "$1" 2>/dev/null || grep -qs '^State:.Z' "/proc/$1/status"
}

test_stopping_make_stops_the_experiment() {
    compiled
    start_and_hang
    kill "$maker"
    eventually has_ended "$experiment"
    wait "$maker" || :
    unchanged
    holds -z "$(ls build/tmp)"
}

test_a_killed_experiment_keeps_its_table_and_is_redone() {
    compiled
    start_and_hang
    kill -9 "$experiment"
    exits 2 wait "$maker"
    unchanged
    exits 0 make toy
    ran 'toy.curve toy.curve toy.other'
}

# The mock kills the whole build, in its own session, just before a file would get its name.
test_the_next_build_clears_what_a_kill_left() {
    command -v setsid >/dev/null || skip "there is no setsid"
    for victim in figures/data/toy.curve.tsv build/bin/toy; do
        compiled
        rm "$victim"
        mkdir build/mock
        # shellcheck disable=SC2016 # the mock expands this
        printf '#!/bin/sh\nfor last; do :; done\n[ "$last" != %s ] || kill -9 0\nexec %s "$@"\n' \
            "$victim" "$(command -v mv)" >build/mock/mv
        chmod +x build/mock/mv
        exits 137 env PATH="$project/build/mock:$PATH" setsid make toy
        holds -n "$(find . -name '*.tmp')"
        exits 0 make toy
        holds -z "$(find . -name '*.tmp' -o -path './build/tmp/*')"
        unchanged
    done
}

# A limit on the size of files makes writes fail, as a full disk does.
on_a_full_disk() {
    (trap '' XFSZ; ulimit -f 2; exec "$@")
}

test_a_full_disk_loses_nothing() {
    compiled
    exits 2 on_a_full_disk make toy
    says 'toy.curve failed'
    exits 2 on_a_full_disk make figures
    says 'could not draw'
    unchanged
    exits 0 make toy
    ran 'toy.curve toy.curve toy.other'
}

test_a_warning_from_gnuplot_or_a_fault_in_the_prose_keeps_the_old_file() {
    built
    echo 'print "a warning"' >>figures/toy.curve.gp
    exits 2 make book
    says 'a warning'
    cp "$work/built/figures/toy.curve.gp" figures
    echo '{{unknown}}' >>chapters/01_toy.md
    exits 2 make book
    cp "$work/built/chapters/01_toy.md" chapters
    unchanged
}

test_quick_is_offline_and_writes_only_under_build() {
    compiled
    rm -r "$server"
    exits 0 make quick
    ran 'toy.curve toy.rates toy.other real.score'
    holds -s build/quick/book.md
    holds -s build/quick/figures/toy.curve-both.svg
    holds "$(grep -vc '^#' build/quick/figures/data/real.score.tsv)" = 4
    unchanged
    edit chapters/01_toy.c s/toy.other/toy.renamed/
    exits 0 make quick
    holds ! -e build/quick/figures/data/toy.other.tsv
}

test_clean_removes_build_and_never_the_sources() {
    built
    exits 2 make clean BUILD=.
    exits 2 make clean BUILD=
    exits 2 make clean 'BUILD=build chapters'
    exits 0 make clean
    holds ! -e build
    exits 0 make clean
    unchanged
}

test_help_names_every_target() {
    built
    exits 0 make help
    for target in $(sed -n '/^ifdef PLAN/,/^else/d; s/^\([a-z][a-z-]*\):.*/\1/p' Makefile |
        grep -v '^need-') '<chapter>' '<file>'; do
        says "^  $target "
    done
    says '^Chapters: toy real$'
}

prepare_project && run_tests
