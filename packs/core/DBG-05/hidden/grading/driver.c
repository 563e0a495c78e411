/*
 * Each line of stdin is a JSON string, without escapes, of commands separated by ";". The answer,
 * on descriptor 3, is an array with one string for each command. A case works on one store, which
 * every command opens afresh. Series are given by number, times in milliseconds, values unscaled.
 *
 *   load HEX                      lays the store down
 *   create BLOCK | add NAME DECIMALS | append (SERIES TIME VALUE)... | compact KEEP_FROM BLOCK
 *   import ROW... | export        CSV, with a space for each line break
 *   query SERIES FROM TO | buckets SERIES FROM TO WIDTH | extent SERIES | latest SERIES
 *   verify | bad-blocks
 *   unchanged                     compares the file with what was loaded
 *   gateway                       reads the file as docs/format.md says, without the library
 *   sparing COMMAND               fails if the command reads from more than BLOCKS_SPARING blocks
 *   flip OFFSET | zero OFFSET SIZE
 */
#include <inttypes.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tidelog.h"

enum { FILE_MAX = 1 << 20, CASE_SECONDS = 10, BLOCKS_SPARING = 40 };

static char path[64];
static FILE *out;
static char *words;
static uint8_t loaded[FILE_MAX], image[FILE_MAX];
static size_t loaded_size;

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

static size_t read_image(void)
{
    FILE *file = fopen(path, "rb");
    if (file == NULL)
        return 0;
    size_t size = fread(image, 1, sizeof image, file);
    fclose(file);
    return size;
}

/* The gateway's reader */

typedef struct {
    size_t at, end;
} span;

static bool overrun;

static uint64_t fixed(span *in, int width)
{
    uint64_t value = 0;
    for (int i = 0; i < width; i++) {
        if (in->at >= in->end)
            overrun = true;
        else
            value |= (uint64_t)image[in->at++] << (8 * i);
    }
    return value;
}

static uint64_t uvarint(span *in)
{
    uint64_t value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
        uint64_t byte = fixed(in, 1);
        value |= (byte & 127) << shift;
        if (byte < 128)
            return value;
    }
    overrun = true;
    return 0;
}

/* Two's complement in an unsigned type, so that sums of any input are defined. */
static uint64_t svarint(span *in)
{
    uint64_t code = uvarint(in);
    return (code >> 1) ^ (0 - (code & 1));
}

static bool sealed(uint64_t offset, uint64_t size, size_t file_size, span *content)
{
    if (size < 4 || offset > file_size || size > file_size - offset)
        return false;
    *content = (span){offset, offset + size - 4};
    uint32_t crc = UINT32_MAX;
    for (size_t i = content->at; i < content->end; i++) {
        crc ^= image[i];
        for (int bit = 0; bit < 8; bit++)
            crc = (crc >> 1) ^ (crc & 1 ? 0xedb88320u : 0);
    }
    span seal = {content->end, content->end + 4};
    return fixed(&seal, 4) == (uint32_t)~crc;
}

/* Checks one index entry and its block, and prints the samples if they are of series `wanted`. */
static const char *gateway_block(span *index, size_t file_size, uint64_t *first, uint64_t wanted)
{
    static uint64_t times[4096];
    uint64_t series = uvarint(index), offset = uvarint(index), size = uvarint(index);
    uint64_t count = uvarint(index);
    *first += svarint(index);
    uint64_t last = *first + uvarint(index);
    uint64_t min = svarint(index), max = min + uvarint(index), sum = svarint(index);

    span in;
    if (count < 1 || count > 4096 || !sealed(offset, size, file_size, &in))
        return "bad block";
    if (fixed(&in, 2) != series || fixed(&in, 2) != count || fixed(&in, 8) != *first ||
        fixed(&in, 8) != last)
        return "index disagrees with block header";
    uint64_t last_value = fixed(&in, 8), interval = 0, value = 0;
    int64_t low = INT64_MAX, high = INT64_MIN;
    times[0] = *first;
    for (size_t i = 1; i < count; i++) {
        interval += svarint(&in);
        times[i] = times[i - 1] + interval;
    }
    for (size_t i = 0; i < count; i++) {
        value += svarint(&in);
        sum -= value;
        low = (int64_t)value < low ? (int64_t)value : low;
        high = (int64_t)value > high ? (int64_t)value : high;
        if (series == wanted)
            fprintf(out, "%" PRId64 ":%" PRId64 " ", (int64_t)times[i], (int64_t)value);
    }
    if (in.at != in.end || times[count - 1] != last || value != last_value)
        return "samples disagree with block header";
    if (low != (int64_t)min || high != (int64_t)max || sum != 0)
        return "samples disagree with index";
    return NULL;
}

static const char *gateway(void)
{
    size_t file_size = read_image();
    span in;
    overrun = false;
    if (!sealed(0, 24, file_size, &in) || memcmp(image, "TIDE\2\0", 6) != 0)
        return "bad header";
    in.at = 6;
    uint64_t block_samples = fixed(&in, 2), offset = fixed(&in, 8), size = fixed(&in, 4);
    if (block_samples < 1 || block_samples > 4096 || !sealed(offset, size, file_size, &in))
        return "bad header";

    uint64_t series = uvarint(&in);
    for (uint64_t i = 0; i < series && !overrun; i++) {
        for (int string = 0; string < 2; string++) {
            uint64_t length = uvarint(&in);
            in.at += length;
        }
        fixed(&in, 1);
    }
    uint64_t blocks = uvarint(&in);
    for (uint64_t wanted = 0; wanted < series && !overrun; wanted++) {
        span index = in;
        uint64_t first = 0;
        fprintf(out, "#%" PRIu64 " ", wanted);
        for (uint64_t i = 0; i < blocks; i++) {
            const char *problem = gateway_block(&index, file_size, &first, wanted);
            if (problem != NULL)
                return problem;
        }
        if (index.at != index.end)
            return "bad directory";
    }
    return overrun ? "bad directory" : "ok";
}

/* Which bytes the library reads */

static bool was_read[FILE_MAX];

ssize_t pread(int file, void *into, size_t size, off_t offset)
{
    for (size_t at = (size_t)offset; at < (size_t)offset + size && at < FILE_MAX; at++)
        was_read[at] = true;
    return lseek(file, offset, SEEK_SET) < 0 ? -1 : read(file, into, size);
}

/* Counts the blocks of the directory in `image`. */
static size_t blocks_read(size_t file_size)
{
    span in = {8, file_size};
    in.at = fixed(&in, 8);
    for (uint64_t series = uvarint(&in); series > 0; series--) {
        for (int string = 0; string < 2; string++) {
            uint64_t length = uvarint(&in);
            in.at += length;
        }
        fixed(&in, 1);
    }
    size_t count = 0;
    for (uint64_t blocks = uvarint(&in); blocks > 0; blocks--) {
        uint64_t fields[9];
        for (int i = 0; i < 9; i++)
            fields[i] = uvarint(&in);
        count += memchr(was_read + fields[1], true, fields[2]) != NULL;
    }
    return count;
}

/* Commands that go through the library */

static tl_status print_sample(void *context, tl_sample sample)
{
    (void)context;
    fprintf(out, "%" PRId64 ":%" PRId64 " ", sample.time, sample.value);
    return TL_OK;
}

static tl_status print_bucket(void *context, const tl_bucket *b)
{
    (void)context;
    fprintf(out, "%" PRId64 ":n=%" PRIu64 ",min=%" PRId64 ",max=%" PRId64 ",sum=%" PRId64
            ",mean=%" PRId64 " ", b->start, b->count, b->min, b->max, b->sum, b->mean);
    return TL_OK;
}

static void print_block(void *previous, size_t block, const char *problem)
{
    (void)problem;
    if (*(size_t *)previous != block)
        fprintf(out, "%zu ", block);
    *(size_t *)previous = block;
}

static tl_status change(const char *command, tl_store *store)
{
    tl_status status = TL_OK;
    if (strcmp(command, "import") == 0) {
        FILE *csv = tmpfile();
        for (char *row; (row = word()) != NULL;)
            fprintf(csv, "%s\n", row);
        rewind(csv);
        tl_import_report report;
        status = tl_import_csv(store, csv, &report);
        fclose(csv);
        return status;
    }
    if (strcmp(command, "add") == 0) {
        const char *name = word();
        size_t id;
        status = tl_add_series(store, name, "", (unsigned)number(), &id);
    }
    for (char *series; status == TL_OK && (series = word()) != NULL;) {
        int64_t time = number();
        status = tl_append(store, (size_t)atoi(series), (tl_sample){time, number()});
    }
    return status == TL_OK ? tl_commit(store) : status;
}

static tl_status inspect(const char *command, tl_store *store)
{
    size_t previous = SIZE_MAX;
    if (strcmp(command, "verify") == 0)
        return tl_verify(store, NULL, NULL);
    if (strcmp(command, "bad-blocks") == 0)
        return tl_verify(store, print_block, &previous);
    if (strcmp(command, "export") == 0)
        return tl_export_csv(store, NULL, TL_ALL_TIME, out);

    size_t id = (size_t)number();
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

static tl_status call_library(const char *command)
{
    tl_store *store = NULL;
    tl_status status;
    if (strcmp(command, "compact") == 0) {
        tl_compact_options options = {.keep_from = number()};
        options.block_samples = (unsigned)number();
        tl_compact_report report;
        status = tl_compact(path, options, &report);
        if (status == TL_OK)
            fprintf(out, "dropped=%" PRIu64 " ", report.dropped);
    } else if (strcmp(command, "create") == 0) {
        status = tl_create(path, (unsigned)number(), &store);
    } else {
        bool writes = strcmp(command, "add") == 0 || strcmp(command, "append") == 0 ||
                      strcmp(command, "import") == 0;
        status = tl_open(path, writes ? TL_WRITE : TL_READ, &store);
        if (status == TL_OK)
            status = writes ? change(command, store) : inspect(command, store);
    }
    tl_close(store);
    return status;
}

static const char *load(const char *hex)
{
    for (loaded_size = 0; hex[0] != '\0' && hex[1] != '\0'; hex += 2)
        loaded[loaded_size++] = (uint8_t)strtoul((char[]){hex[0], hex[1], '\0'}, NULL, 16);
    FILE *file = fopen(path, "wb");
    if (file == NULL)
        return "cannot write";
    fwrite(loaded, 1, loaded_size, file);
    return fclose(file) == 0 ? "ok" : "cannot write";
}

static const char *spoil(bool flip)
{
    size_t size = read_image(), offset = (size_t)number();
    if (flip)
        image[offset] ^= 1;
    else
        memset(image + offset, 0, (size_t)number());
    FILE *file = fopen(path, "wb");
    if (file == NULL)
        return "cannot write";
    fwrite(image, 1, size, file);
    return fclose(file) == 0 ? "ok" : "cannot write";
}

/* Prints the command's data to `out`, and gives the word that ends its answer. */
static const char *run_command(char *text)
{
    const char *command = strtok_r(text, " ", &words);
    if (strcmp(command, "load") == 0)
        return load(word());
    if (strcmp(command, "gateway") == 0)
        return gateway();
    if (strcmp(command, "unchanged") == 0)
        return read_image() == loaded_size && !memcmp(image, loaded, loaded_size) ? "ok" : "changed";

    if (strcmp(command, "flip") == 0 || strcmp(command, "zero") == 0)
        return spoil(command[0] == 'f');

    bool sparing = strcmp(command, "sparing") == 0;
    size_t file_size = sparing ? read_image() : 0;
    if (sparing)
        memset(was_read, false, sizeof was_read);
    tl_status status = call_library(sparing ? word() : command);
    if (sparing && blocks_read(file_size) > BLOCKS_SPARING)
        return "read too many blocks";
    switch (status) {
    case TL_OK: return "ok";
    case TL_E_CHECKSUM:
    case TL_E_CORRUPT: return "damaged";
    case TL_E_ORDER: return "out of order";
    case TL_E_OLD_FORMAT: return "old format";
    case TL_E_VERSION: return "unknown version";
    default: return tl_strerror(status);
    }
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
