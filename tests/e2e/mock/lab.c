/* A stand-in for the lab, with a chapter's command line. It records each run in $MOCK_LOG, and
 * misbehaves as $MOCK_FAULT says. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

extern const char at_code_id[];
int slope(void);
int mock_main(const char *const *ids, int offset, int argc, char **argv);

/* The word after a flag, "" if it is the last, or `absent`. */
static const char *flag(char **argv, const char *name, const char *absent)
{
    for (; *argv != NULL; argv++)
        if (strcmp(*argv, name) == 0)
            return argv[1] != NULL ? argv[1] : "";
    return absent;
}

static bool fault(const char *name)
{
    const char *wanted = getenv("MOCK_FAULT");
    return wanted != NULL && strcmp(wanted, name) == 0;
}

/* Appends: id, whether the cache existed, the code's id, the process. */
static void record(const char *id, const char *cache)
{
    const char *path = getenv("MOCK_LOG");
    FILE *log = path != NULL ? fopen(path, "a") : NULL;
    if (log == NULL)
        exit(1);
    const bool warm = *cache != '\0' && mkdir(cache, 0777) != 0;
    fprintf(log, "%s %s %s %ld\n", id, warm ? "warm" : "cold", at_code_id, (long)getpid());
    fclose(log);
}

/* Fails if two other experiments are running. The second of a pair leaves a mark. */
static void insist_on_room(void)
{
    const char *seat = "build/first";
    if (mkdir(seat, 0777) != 0) {
        seat = "build/second";
        if (mkdir(seat, 0777) != 0)
            exit(1);
        mkdir("build/paired", 0777);
    }
    for (int wait = 0; wait < 100 && (wait < 4 || access("build/paired", F_OK) != 0); wait++)
        nanosleep(&(struct timespec){.tv_nsec = 50000000}, NULL);
    rmdir(seat);
}

static void print_notes(const char *id, const char *seed)
{
    printf("# id\t%s\n# seed\t%s\n", id, seed);
    if (strcmp(id, "toy.rates") == 0)
        printf("# best\tunits=16\trate=0.01\n# best\tunits=32\trate=0.003\n");
    if (strcmp(id, "toy.curve") == 0) {
        const char *verdict = *seed == '3' ? "undecided" : *seed == '4' ? "fails" : "holds";
        printf("# tuned\ttoy.rates\tunits=16\trate=0.01\n");
        printf("# claim\ttoy.curve.rises\t%s\t2\t1\t3\t5\tIt rises.\tnone\tslope > 0\n", verdict);
    }
}

int mock_main(const char *const *ids, int offset, int argc, char **argv)
{
    if (argc < 2 || flag(argv, "--list", NULL) != NULL) {
        for (; *ids != NULL; ids++)
            printf("%s\tWhy?\n", *ids);
        return 0;
    }
    const char *id = argv[1];
    const bool real = strcmp(id, "real.score") == 0, quick = flag(argv, "--quick", NULL) != NULL;
    if (flag(argv, "--needs", NULL) != NULL)
        return real && puts(fault("model") ? "words\ntiny" : "words") < 0;

    char corpus[1024];
    snprintf(corpus, sizeof corpus, "%s/words/tok/train.en", flag(argv, "--data", ""));
    if (real && !quick && access(corpus, R_OK) != 0)
        return 1;
    if (fault("crowded"))
        insist_on_room();
    if (fault("old-processor") && flag(argv, "--kernel", NULL) != NULL) {
        fputs("error: --kernel must be one of portable on this processor\n", stderr);
        return 2;
    }
    if (fault("kernel") && flag(argv, "--kernel", NULL) != NULL)
        offset++;

    if (flag(argv, "--equal-rates", NULL) != NULL)
        return printf("id\trate\n%s.rises\t0.01\n", id) < 0;

    print_notes(id, flag(argv, "--seed", "1"));
    fflush(stdout);
    record(id, flag(argv, "--cache", ""));
    if (fault("hang"))
        sleep(20);
    if (fault("die"))
        return 1;

    printf("x\ty\n");
    for (int x = 0; x < (quick ? 3 : 300); x++)
        printf("%d\t%.1f\n", x, offset + slope() * x + 0.5);
    return fclose(stdout) != 0;
}
