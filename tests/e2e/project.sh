# shellcheck shell=sh disable=SC2154 # root and work come from harness.sh
# A miniature of the repository: the real Makefile and scripts around two mock chapters, in a
# folder with a space and an accent in its name. Its one corpus comes from a local address.

unset MAKEFLAGS MFLAGS MAKELEVEL BUILD ID SEED VARIANTS DATA_MIRROR MODELS CHAPTERS
# One experiment at a time, so that they run in a known order.
export MAKEFLAGS=JOBS=1
export CFLAGS=-O0 MOCK_LOG="$work/runs" HF='' HF_ENDPOINT="file://$work/hub" \
    HF_HUB_CACHE="$work/no cache" HF_HUB_OFFLINE=0
project="$work/the project é"
server=$work/server

# write_chapter FILE-STEM ID...
write_chapter() {
    stem=$1
    shift
    echo "# About $stem" >"chapters/$stem.md"
    cat >"chapters/$stem.c" <<END
int mock_main(const char *const *ids, int offset, int argc, char **argv);
int main(int argc, char **argv)
{
    static const char *const ids[] = {$(printf '"%s", ' "$@") 0};
    return mock_main(ids, 100, argc, argv);
}
END
}

write_sources() {
    mkdir -p lib/numerics lib/lab chapters figures tools/weave tests
    cp "$root/Makefile" .
    cp -R "$root/tools/make" tools
    cp "$root/tests/run.sh" tests
    cp "$root/tests/e2e/mock/lab.c" lib/lab
    cp "$root/tests/e2e/mock/weave.c" tools/weave
    echo '#define SLOPE 2' >lib/numerics/slope.h
    printf '#include "numerics/slope.h"\nint slope(void);\nint slope(void) { return SLOPE; }\n' \
        >lib/numerics/slope.c
    write_chapter 01_toy toy.curve toy.rates toy.other
    write_chapter 02_real real.score

    printf '%s\n' 'set terminal svg' 'set datafile columnheaders' \
        'table(id) = DATA[1:strstrt(DATA, "/data/") + 5].id.".tsv"' >figures/style.gp
    echo 'plot DATA using 1:2 with lines notitle' >figures/toy.curve.gp
    echo 'plot DATA using 1:2 notitle, table("real.score") using 1:2 notitle' \
        >figures/toy.curve-both.gp

    serve_corpus
    printf 'corpus\tfile\tsha256\taddress\nwords\ttok/train.en\t%s\tfile://%s\n' \
        "$(sha256 "$server/words/tok/train.en")" "$server/words/tok/train.en" \
        >tools/make/corpora.tsv
}

serve_corpus() {
    mkdir -p "$server/words/tok"
    printf 'a dog runs .\na cat sleeps .\n' >"$server/words/tok/train.en"
}

# Builds the project once, as the state from which every test starts.
prepare_project() {
    mkdir "$work/built"
    (set -e; cd "$work/built"; write_sources; exits 0 make JOBS=1 tune all)
}

# Enters a copy of the project in which `make all` has been run.
built() {
    cd "$work"
    rm -rf "$project"
    cp -Rp built "$project"
    cd "$project"
    serve_corpus
    : >"$MOCK_LOG"
}

# The same, as if no experiment had been run or corpus fetched on this machine.
compiled() {
    built
    rm -rf build/receipts build/cache build/data
}

# edit FILE SED-SCRIPT
edit() {
    sed "$2" "$1" >"$work/edited"
    if cmp -s "$1" "$work/edited"; then wrong "the edit $2 does not change $1"; fi
    # Make 3.81 reads dates to the second.
    case $(make --version) in *' 3.8'*) sleep 1 ;; esac
    cat "$work/edited" >"$1"
}

# ran IDS: exactly these experiments ran since the last call, in this order.
ran() {
    holds "$(cut -d ' ' -f 1 "$MOCK_LOG" | paste -s -d ' ' -)" = "$1"
    : >"$MOCK_LOG"
}

# Everything outside build/ is as it was, as `git status` would say.
unchanged() {
    diff -r -x build "$work/built" . || wrong "the project has changed"
}

# check NAME: one of the checks that `make test` makes on committed files.
check() {
    case $1 in
    figures) set -- make CHECK=yes drawn ;;
    book) set -- make CHECK=yes book.md ;;
    *) set -- "check-$1" ;;
    esac
    BUILD=build CHAPTERS='toy real' sh tools/make/pipeline.sh "$@"
}
