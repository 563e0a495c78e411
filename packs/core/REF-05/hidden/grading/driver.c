/*
 * Each line of stdin is a JSON string, without escapes, of commands separated by ";". The answer,
 * on descriptor 3, is an array with one string for each command. A case works on one store, through
 * one handle. Series are given by number, times in milliseconds, values unscaled.
 *
 *   load HEX | file               lays the file down, or gives its size and hash
 *   compact KEEP_FROM BLOCK | create BLOCK | open r | open w | close
 *   add NAME | append (SERIES TIME VALUE)... | commit | rollback
 *   commit-full                   commits while the file cannot grow
 *   derive FROM TO                copies a series into another, and commits at each sample
 *   query SERIES FROM TO | buckets SERIES FROM TO WIDTH | extent SERIES | latest SERIES
 *   describe | verify | export | blocks
 *   backfill SERIES (TIME VALUE)... | drop BLOCK
 *   later N COMMAND(,COMMAND)...  has the next command's Nth callback run these
 */
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tidelog.h"

enum { CASE_SECONDS = 10 };

static char path[64];
static FILE *out;
static char *words;
static tl_store *store;

static char *word(void)
{
    return strtok_r(NULL, " ", &words);
}

static int64_t number(void)
{
    return strtoll(word(), NULL, 10);
}

static tl_range range(void)
{
    int64_t from = number();
    return (tl_range){from, number()};
}

static tl_status use_handle(const char *command);

static char *deferred;
static int64_t callbacks_left;

static tl_status run_deferred(void)
{
    if (callbacks_left == 0 || --callbacks_left > 0)
        return TL_OK;
    char *rest;
    for (char *text = strtok_r(deferred, ",", &rest); text; text = strtok_r(NULL, ",", &rest))
        fprintf(out, "(%s) ", tl_strerror(use_handle(strtok_r(text, " ", &words))));
    return TL_OK;
}

static tl_status print_sample(void *context, tl_sample sample)
{
    (void)context;
    fprintf(out, "%" PRId64 ":%" PRId64 " ", sample.time, sample.value);
    return run_deferred();
}

static tl_status print_bucket(void *context, const tl_bucket *b)
{
    (void)context;
    fprintf(out, "%" PRId64 ":n=%" PRIu64 ",min=%" PRId64 ",max=%" PRId64 ",sum=%" PRId64
            ",mean=%" PRId64 " ", b->start, b->count, b->min, b->max, b->sum, b->mean);
    return run_deferred();
}

static void print_problem(void *context, size_t block, const char *problem)
{
    (void)context;
    fprintf(out, "%zu:%s, ", block, problem);
    run_deferred();
}

static void print_info(tl_store_info info)
{
    fprintf(out, "format=%u,block=%u,series=%zu,blocks=%zu,bytes=%" PRIu64 " ", info.format,
            info.block_samples, info.series, info.blocks, info.bytes);
}

static tl_status copy_sample(void *to, tl_sample sample)
{
    print_sample(NULL, sample);
    tl_status status = tl_append(store, *(size_t *)to, sample);
    return status == TL_OK ? tl_commit(store) : status;
}

static tl_status commit_full(void)
{
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1, limit.rlim_max});
    tl_status status = tl_commit(store);
    setrlimit(RLIMIT_FSIZE, &limit);
    return status;
}

static tl_status use_handle(const char *command)
{
    if (strcmp(command, "add") == 0)
        return tl_add_series(store, word(), "C", 1, NULL);
    if (strcmp(command, "append") == 0) {
        tl_status status = TL_OK;
        for (char *series; status == TL_OK && (series = word()) != NULL;) {
            int64_t time = number();
            status = tl_append(store, (size_t)atoi(series), (tl_sample){time, number()});
        }
        return status;
    }
    if (strcmp(command, "commit") == 0)
        return tl_commit(store);
    if (strcmp(command, "commit-full") == 0)
        return commit_full();
    if (strcmp(command, "rollback") == 0) {
        tl_rollback(store);
        return TL_OK;
    }
    if (strcmp(command, "describe") == 0) {
        print_info(tl_describe(store));
        return TL_OK;
    }
    if (strcmp(command, "blocks") == 0) {
        tl_block_info b;
        for (size_t i = 0; tl_get_block(store, i, &b) == TL_OK; i++)
            fprintf(out, "%zu@%" PRIu64 "+%zu:%zu,%" PRId64 "-%" PRId64 " ", b.series, b.offset,
                    b.size, b.count, b.first_time, b.last_time);
        return TL_OK;
    }
    if (strcmp(command, "verify") == 0)
        return tl_verify(store, print_problem, NULL);
    if (strcmp(command, "export") == 0)
        return tl_export_csv(store, NULL, TL_ALL_TIME, out);

    size_t id = (size_t)number();
    if (strcmp(command, "drop") == 0)
        return tl_drop_block(store, id);
    if (strcmp(command, "later") == 0) {
        callbacks_left = (int64_t)id;
        deferred = words;
        return TL_OK;
    }
    if (strcmp(command, "backfill") == 0) {
        tl_sample samples[8];
        size_t count = 0;
        for (char *time; (time = word()) != NULL;)
            samples[count++] = (tl_sample){atoll(time), number()};
        return tl_backfill(store, id, samples, count);
    }
    if (strcmp(command, "derive") == 0) {
        size_t to = (size_t)number();
        return tl_query(store, id, TL_ALL_TIME, copy_sample, &to);
    }
    if (strcmp(command, "query") == 0)
        return tl_query(store, id, range(), print_sample, NULL);
    if (strcmp(command, "buckets") == 0) {
        tl_range within = range();
        return tl_downsample(store, id, within, number(), print_bucket, NULL);
    }
    if (strcmp(command, "latest") == 0) {
        tl_sample sample;
        tl_status status = tl_latest(store, id, &sample);
        return status == TL_OK ? print_sample(NULL, sample) : status;
    }
    if (strcmp(command, "extent") != 0)
        return TL_E_ARGUMENT;
    tl_extent e;
    tl_status status = tl_series_extent(store, id, &e);
    if (status == TL_OK)
        fprintf(out, "n=%" PRIu64 ",first=%" PRId64 ",last=%" PRId64 ",min=%" PRId64
                ",max=%" PRId64 " ", e.count, e.first_time, e.last_time, e.min, e.max);
    return status;
}

static const char *load(const char *hex)
{
    FILE *file = fopen(path, "wb");
    if (file == NULL)
        return "cannot write";
    for (; hex[0] != '\0' && hex[1] != '\0'; hex += 2)
        fputc((int)strtoul((char[]){hex[0], hex[1], '\0'}, NULL, 16), file);
    return fclose(file) == 0 ? "ok" : "cannot write";
}

static const char *print_file(void)
{
    FILE *file = fopen(path, "rb");
    if (file == NULL)
        return "cannot read";
    uint64_t hash = UINT64_C(14695981039346656037);
    for (int c; (c = fgetc(file)) != EOF;)
        hash = (hash ^ (uint8_t)c) * UINT64_C(1099511628211);
    fprintf(out, "bytes=%ld,fnv=%016" PRIx64 " ", ftell(file), hash);
    fclose(file);
    return "ok";
}

/* Prints the command's data to `out`, and gives the words that end its answer. */
static const char *run_command(char *text)
{
    const char *command = strtok_r(text, " ", &words);
    if (strcmp(command, "load") == 0)
        return load(word());
    if (strcmp(command, "file") == 0)
        return print_file();

    tl_status status = TL_OK;
    if (strcmp(command, "create") == 0) {
        status = tl_create(path, (unsigned)number(), &store);
    } else if (strcmp(command, "open") == 0) {
        status = tl_open(path, *word() == 'w' ? TL_WRITE : TL_READ, &store);
    } else if (strcmp(command, "close") == 0) {
        tl_close(store);
        store = NULL;
    } else if (strcmp(command, "compact") == 0) {
        tl_compact_options options = {.keep_from = number()};
        options.block_samples = (unsigned)number();
        tl_compact_report report;
        status = tl_compact(path, options, &report);
        if (status == TL_OK) {
            print_info(report.before);
            print_info(report.after);
            fprintf(out, "dropped=%" PRIu64 " ", report.dropped);
        }
    } else if (store == NULL) {
        return "not open";
    } else {
        status = use_handle(command);
        if (strcmp(command, "later") != 0)
            callbacks_left = 0;
    }
    return tl_strerror(status);
}

static void run_case(char *line, FILE *answer)
{
    char *commands;
    const char *separator = "[";
    for (char *text = strtok_r(line, "\";\n", &commands); text != NULL;
         text = strtok_r(NULL, "\";\n", &commands)) {
        char *data;
        size_t size;
        out = open_memstream(&data, &size);
        fputs(run_command(text), out);
        fclose(out);

        fprintf(answer, "%s\"", separator);
        for (const char *c = data; *c != '\0'; c++)
            fputc(*c < ' ' || *c == '"' || *c == '\\' ? ' ' : *c, answer);
        fputc('"', answer);
        free(data);
        separator = ",";
    }
    fputs("]\n", answer);
}

int main(void)
{
    char folder[] = "/tmp/tidelog-case-XXXXXX";
    FILE *answers = fdopen(3, "w");
    if (answers == NULL || mkdtemp(folder) == NULL)
        return 2;
    snprintf(path, sizeof path, "%s/store.tide", folder);

    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, stdin) > 0) {
        FILE *answer = tmpfile();
        pid_t child = answer != NULL ? fork() : -1;
        if (child == 0) {
            /* A call to exit() in the library must not move the offset that stdin shares. */
            close(STDIN_FILENO);
            alarm(CASE_SECONDS);
            run_case(line, answer);
            _exit(fflush(answer) == 0 ? 42 : 1);
        }
        int status;
        if (child < 0 || waitpid(child, &status, 0) != child)
            return 2;

        if (WIFEXITED(status) && WEXITSTATUS(status) == 42) {
            rewind(answer);
            for (int c; (c = fgetc(answer)) != EOF;)
                fputc(c, answers);
        } else {
            fputs("{\"error\":\"crashed\"}\n", answers);
        }
        fflush(answers);
        fclose(answer);
        remove(path);
    }
    free(line);
    rmdir(folder);
    return 0;
}
