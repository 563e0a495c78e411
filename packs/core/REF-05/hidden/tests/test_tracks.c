#include <malloc.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

#include "harness.h"

/* An allocator that counts, can fail, moves on every realloc and spoils what it frees. */

void *__libc_malloc(size_t size);
void __libc_free(void *memory);

static long allocations, allocations_until_failure;

void *malloc(size_t size)
{
    if (allocations_until_failure > 0 && --allocations_until_failure == 0)
        return NULL;
    void *memory = __libc_malloc(size);
    allocations += memory != NULL;
    return memory;
}

void free(void *memory)
{
    if (memory == NULL)
        return;
    allocations--;
    memset(memory, 0xdd, malloc_usable_size(memory));
    __libc_free(memory);
}

void *realloc(void *old, size_t size)
{
    void *memory = malloc(size);
    if (memory != NULL && old != NULL) {
        size_t had = malloc_usable_size(old);
        memcpy(memory, old, had < size ? had : size);
        free(old);
    }
    return memory;
}

void *calloc(size_t count, size_t size)
{
    void *memory = realloc(NULL, count * size);
    return memory != NULL ? memset(memory, 0, count * size) : NULL;
}

/* Files made from docs/format.md, with series a, b and c and blocks of one sample. */

typedef struct {
    uint8_t bytes[1 << 20];
    size_t size;
} image;

static void put(image *file, uint64_t value, int width)
{
    for (; width > 0; width--, value >>= 8)
        file->bytes[file->size++] = (uint8_t)value;
}

static void put_varint(image *file, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        put(file, value | 0x80, 1);
    put(file, value, 1);
}

static void put_signed(image *file, int64_t value)
{
    put_varint(file, (uint64_t)(value < 0 ? -2 * value - 1 : 2 * value));
}

static void put_crc(image *file, size_t from)
{
    uint32_t crc = UINT32_MAX;
    for (size_t i = from; i < file->size; i++) {
        crc ^= file->bytes[i];
        for (int bit = 0; bit < 8; bit++)
            crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
    }
    put(file, ~crc, 4);
}

static void save(const image *file)
{
    FILE *out = fopen("s.tide", "wb");
    CHECK(out != NULL);
    CHECK_INT(fwrite(file->bytes, 1, file->size, out), file->size);
    CHECK_INT(fclose(out), 0);
}

/* `place` counts blocks from the start of the file. The value is the time, in seconds. */
typedef struct {
    unsigned series;
    int64_t seconds;
    size_t place;
} row;

enum { HEADER_SIZE = 24, BLOCK_SIZE = 33 };

static size_t offset_of(size_t place)
{
    return HEADER_SIZE + place * BLOCK_SIZE;
}

static void write_format2(const row *rows, size_t count)
{
    image file = {0};
    for (size_t i = 0; i < count; i++) {
        file.size = offset_of(rows[i].place);
        put(&file, rows[i].series, 2);
        put(&file, 1, 2);
        put(&file, (uint64_t)rows[i].seconds * 1000, 8);
        put(&file, (uint64_t)rows[i].seconds * 1000, 8);
        put(&file, (uint64_t)rows[i].seconds, 8);
        put_signed(&file, rows[i].seconds);
        put_crc(&file, offset_of(rows[i].place));
    }

    size_t directory = file.size = offset_of(count);
    put_varint(&file, 3);
    for (unsigned name = 'a'; name <= 'c'; name++)
        put(&file, 1 | name << 8, 4);
    put_varint(&file, count);
    for (size_t i = 0; i < count; i++) {
        put_varint(&file, rows[i].series);
        put_varint(&file, offset_of(rows[i].place));
        put_varint(&file, BLOCK_SIZE);
        put_varint(&file, 1);
        put_signed(&file, 1000 * (rows[i].seconds - (i > 0 ? rows[i - 1].seconds : 0)));
        put_varint(&file, 0);
        put_signed(&file, rows[i].seconds);
        put_varint(&file, 0);
        put_signed(&file, rows[i].seconds);
    }
    put_crc(&file, directory);

    size_t end = file.size;
    file.size = 0;
    put(&file, 0x45444954, 4);
    put(&file, 2, 2);
    put(&file, 1, 2);
    put(&file, directory, 8);
    put(&file, end - directory, 4);
    put_crc(&file, 0);
    file.size = end;
    save(&file);
}

static void write_format1(const row *rows, size_t count)
{
    image file = {0};
    put(&file, 0x45444954, 4);
    put(&file, 1, 2);
    put(&file, 3, 2);
    for (unsigned name = 'a'; name <= 'c'; name++)
        put(&file, name, 32);
    for (size_t i = 0; i < count; i++) {
        size_t start = file.size;
        put(&file, 0, 2);
        put(&file, rows[i].series, 2);
        put(&file, 1, 2);
        put(&file, (uint64_t)rows[i].seconds, 4);
        put(&file, (uint64_t)rows[i].seconds, 4);
        unsigned low = 0, high = 0;
        for (size_t at = start; at < file.size; at++) {
            low = (low + file.bytes[at]) % 255;
            high = (high + low) % 255;
        }
        put(&file, high << 8 | low, 2);
    }
    save(&file);
}

static const row in_file_order[] = {{2, 9, 0}, {0, 1, 1}, {2, 20, 2}, {0, 5, 3}, {0, 7, 4}};
static const row repaired[] = {{2, 9, 3}, {0, 1, 4}, {2, 20, 0}, {0, 5, 1}, {0, 7, 2}};

static void check_answers(void)
{
    CHECK_TEXT(output_of("export s.tide"),
               "series,time,value\na,1970-01-01T00:00:01Z,1\na,1970-01-01T00:00:05Z,5\n"
               "a,1970-01-01T00:00:07Z,7\nc,1970-01-01T00:00:09Z,9\nc,1970-01-01T00:00:20Z,20\n");
    CHECK_TEXT(output_of("export s.tide --from 1970-01-01T00:00:05Z --to 1970-01-01T00:00:09Z"),
               "series,time,value\na,1970-01-01T00:00:05Z,5\na,1970-01-01T00:00:07Z,7\n"
               "c,1970-01-01T00:00:09Z,9\n");
    CHECK_TEXT(output_of("downsample s.tide a 5s"), "start,count,min,max,mean\n"
               "1970-01-01T00:00:00Z,1,1,1,1\n1970-01-01T00:00:05Z,2,5,7,6\n");
    CHECK_TEXT(output_of("latest s.tide a"), "1970-01-01T00:00:07Z,7\n");
    CHECK_TEXT(run_command("latest s.tide b", "").err, "tidelog: b: series has no samples\n");
    CHECK_TEXT(output_of("verify s.tide"), "ok\n");
    CHECK(strstr(output_of("info s.tide"), " 5 blocks,") != NULL);
}

/* The values that this is compared with come from the library with its flat index. */
static uint32_t file_hash(void)
{
    uint32_t hash = 2166136261;
    for (const char *digit = read_hex("s.tide"); *digit != '\0'; digit++)
        hash = (hash ^ (uint8_t)*digit) * 16777619;
    return hash;
}

TEST(interleaved_stores_of_both_formats_load)
{
    write_format2(in_file_order, 5);
    check_answers();
    write_format2(repaired, 5);
    check_answers();
    write_format1(in_file_order, 5);
    check_answers();
    output_of("compact s.tide --block 1");
    check_answers();
    CHECK_INT(file_hash(), 2831489562);
}

TEST(verify_numbers_blocks_as_the_directory_does)
{
    for (int moved = 0; moved < 2; moved++) {
        const row *rows = moved ? repaired : in_file_order;
        write_format2(rows, 5);
        damage_byte("s.tide", (long)offset_of(rows[0].place) + 9);
        damage_byte("s.tide", (long)offset_of(rows[1].place) + 9);
        damage_byte("s.tide", (long)offset_of(rows[4].place) + 9);
        const char *problems = "block 0: checksum mismatch\nblock 1: checksum mismatch\n"
                               "block 4: checksum mismatch\n";
        CHECK_TEXT(run_command("verify s.tide", "").out, problems);
        import_rows("s.tide", "b,1970-01-02,1\n");
        CHECK_TEXT(run_command("verify s.tide", "").out, problems);
    }
}

TEST(a_commit_keeps_the_order_of_the_directory)
{
    const char *rows = "c,1970-01-02,1\nb,1970-01-01,2\nc,1970-01-03,3\na,1970-01-02,4\n";
    write_format2(in_file_order, 5);
    import_rows("s.tide", rows);
    CHECK_INT(file_hash(), 3402298843);
    write_format2(repaired, 5);
    import_rows("s.tide", rows);
    CHECK_INT(file_hash(), 3107425412);
}

TEST(a_block_of_another_series_is_refused)
{
    write_format2((row[]){{0, 1, 0}, {1, 1, 0}}, 2);
    CHECK_TEXT(run_command("verify s.tide", "").out, "block 0: cannot be decoded\n");
    CHECK_INT(run_command("latest s.tide a", "").status, 1);
    CHECK_INT(run_command("export s.tide a", "").status, 1);
    CHECK_INT(run_command("compact s.tide", "").status, 1);
    output_of("latest s.tide b");
}

TEST(unsound_entries_stop_opening)
{
    static const row unsound[][3] = {
        {{0, 1, 0}, {3, 2, 1}, {0, 3, 2}},     {{0, 1, 0}, {1023, 2, 1}, {0, 3, 2}},
        {{0, 1, 0}, {65535, 2, 1}, {0, 3, 2}}, {{0, 5, 0}, {1, 2, 1}, {0, 5, 2}},
        {{2, 5, 0}, {2, 4, 1}, {2, 5, 2}},
    };
    for (size_t i = 0; i < 2 * sizeof unsound / sizeof *unsound; i++) {
        (i % 2 ? write_format1 : write_format2)(unsound[i / 2], 3);
        long before = allocations;
        tl_store *store;
        CHECK_INT(tl_open("s.tide", TL_READ, &store), TL_E_CORRUPT);
        CHECK_INT(allocations, before);
    }
}

TEST(only_format_2_has_late_blocks)
{
    static const row late[] = {{2, 20, 0}, {0, 5, 1}, {0, 7, 2}, {2, 9, 3}, {0, 1, 4}};
    write_format2(late, 5);
    check_answers();
    write_format1(late, 5);
    tl_store *store;
    CHECK_INT(tl_open("s.tide", TL_READ, &store), TL_E_CORRUPT);
}

TEST(a_bad_checksum_is_reported_before_an_unsound_entry)
{
    for (unsigned series = 0; series <= 3; series += 3) {
        write_format1((row[]){{0, 5, 0}, {series, 4, 1}, {1, 6, 2}}, 3);
        damage_byte("s.tide", -6);
        tl_store *store;
        CHECK_INT(tl_open("s.tide", TL_READ, &store), TL_E_CHECKSUM);
    }
}

static tl_store *three_series(unsigned block_samples)
{
    tl_store *store;
    remove("s.tide");
    CHECK_OK(tl_create("s.tide", block_samples, &store));
    for (char name[] = "a"; name[0] <= 'c'; name[0]++)
        CHECK_OK(tl_add_series(store, name, "", 0, NULL));
    CHECK_OK(tl_commit(store));
    return store;
}

static uint64_t samples_in(tl_store *store, size_t id)
{
    tl_extent extent;
    CHECK_OK(tl_series_extent(store, id, &extent));
    return extent.count;
}

/* Adds a series, and 40 samples to each of the four. */
static tl_status stage(tl_store *store, int64_t start)
{
    tl_status status = tl_add_series(store, "d", "", 0, NULL);
    for (int64_t i = 0; status == TL_OK && i < 160; i++)
        status = tl_append(store, (size_t)(3 - i % 4), (tl_sample){start + i, i});
    return status;
}

static tl_store *small_store(void)
{
    tl_store *store = three_series(2);
    for (int64_t i = 0; i < 9; i++)
        CHECK_OK(tl_append(store, i % 3 ? 2 : 0, (tl_sample){i, i}));
    CHECK_OK(tl_commit(store));
    return store;
}

static void check_small(tl_store *store)
{
    tl_sample last;
    CHECK_INT(tl_describe(store).blocks, 5);
    CHECK_INT(samples_in(store, 0), 3);
    CHECK_INT(samples_in(store, 2), 6);
    CHECK_INT(tl_latest(store, 1, &last), TL_E_EMPTY);
    CHECK_OK(tl_latest(store, 2, &last));
    CHECK_INT(last.time, 8);
    CHECK_OK(tl_verify(store, NULL, NULL));
}

static void finish_small(tl_store *store)
{
    CHECK_INT(tl_describe(store).series, 3);
    check_small(store);
    CHECK_INT(tl_append(store, 2, (tl_sample){8, 0}), TL_E_ORDER);
    CHECK_OK(stage(store, 100));
    CHECK_OK(tl_commit(store));
    CHECK_INT(samples_in(store, 3), 40);
    tl_close(store);
    CHECK_INT(file_hash(), 1260712731);
}

TEST(staged_blocks_stay_hidden_and_can_be_rolled_back)
{
    tl_store *store = small_store();
    CHECK_OK(stage(store, 5000));
    check_small(store);
    CHECK_INT(samples_in(store, 3), 0);
    tl_rollback(store);
    finish_small(store);
}

TEST(a_commit_that_cannot_write_leaves_no_trace)
{
    tl_store *store = small_store();
    CHECK_OK(stage(store, 5000));
    struct rlimit limit;
    CHECK_INT(getrlimit(RLIMIT_FSIZE, &limit), 0);
    signal(SIGXFSZ, SIG_IGN);
    CHECK_INT(setrlimit(RLIMIT_FSIZE, &(struct rlimit){tl_describe(store).bytes, limit.rlim_max}), 0);
    tl_status status = tl_commit(store);
    CHECK_INT(setrlimit(RLIMIT_FSIZE, &limit), 0);
    CHECK_INT(status, TL_E_IO);
    finish_small(store);
}

TEST(running_out_of_memory_leaves_no_trace)
{
    tl_close(small_store());
    read_hex("s.tide");
    for (long nth = 1;; nth++) {
        long before = allocations;
        tl_store *store = small_store();
        allocations_until_failure = nth;
        tl_status status = stage(store, 5000);
        if (status == TL_OK)
            status = tl_commit(store);
        else
            tl_rollback(store);
        bool reached = allocations_until_failure == 0;
        allocations_until_failure = 0;
        if (status == TL_OK) {
            CHECK_INT(tl_describe(store).blocks, 85);
            tl_close(store);
        } else {
            CHECK_INT(status, TL_E_MEMORY);
            finish_small(store);
        }
        CHECK_INT(allocations, before);
        if (!reached)
            return;
    }
}

/* Replaces series c's first block with two, and removes series a's last. */
static tl_status mend(tl_store *store)
{
    tl_status status = tl_drop_block(store, 0);
    if (status == TL_OK)
        status = tl_drop_block(store, 4);
    for (int64_t time = 2; status == TL_OK && time > 0; time--)
        status = tl_backfill(store, 2, &(tl_sample){time, -time}, 1);
    return status;
}

TEST(mending_without_memory_leaves_no_trace)
{
    tl_close(small_store());
    read_hex("s.tide");
    for (long nth = 1;; nth++) {
        long before = allocations;
        tl_store *store = small_store();
        allocations_until_failure = nth;
        tl_status status = mend(store);
        if (status == TL_OK)
            status = tl_commit(store);
        else
            tl_rollback(store);
        bool reached = allocations_until_failure == 0;
        allocations_until_failure = 0;
        if (status != TL_OK) {
            CHECK_INT(status, TL_E_MEMORY);
            check_small(store);
            CHECK_OK(mend(store));
            CHECK_OK(tl_commit(store));
        }
        CHECK_INT(samples_in(store, 0), 2);
        CHECK_INT(samples_in(store, 2), 6);
        CHECK_OK(tl_verify(store, NULL, NULL));
        tl_close(store);
        CHECK_INT(file_hash(), 3736571057);
        CHECK_INT(allocations, before);
        if (!reached)
            return;
    }
}

typedef struct {
    tl_store *store;
    int64_t seen;
} derivation;

static tl_status derive(void *context, tl_sample sample)
{
    derivation *state = context;
    char name[16];
    size_t id;
    CHECK_INT(sample.value, state->seen);
    snprintf(name, sizeof name, "copy%d", (int)state->seen++);
    CHECK_OK(tl_add_series(state->store, name, "", 0, &id));
    CHECK_OK(tl_append(state->store, id, sample));
    if (sample.value < 20)
        CHECK_OK(tl_append(state->store, 1, (tl_sample){sample.time + 20, sample.value + 20}));
    return tl_commit(state->store);
}

TEST(a_visitor_may_write_to_the_store)
{
    derivation state = {three_series(1), 0};
    for (int64_t i = 0; i < 20; i++)
        CHECK_OK(tl_append(state.store, 1, (tl_sample){i, i}));
    CHECK_OK(tl_commit(state.store));
    CHECK_OK(tl_query(state.store, 1, TL_ALL_TIME, derive, &state));
    CHECK_INT(state.seen, 40);
    tl_close(state.store);
    CHECK_INT(file_hash(), 634613455);
}

TEST(the_last_series_has_a_track_too)
{
    tl_store *store = three_series(1);
    for (int id = 3; id < TL_SERIES_MAX; id++) {
        char name[16];
        snprintf(name, sizeof name, "s%d", id);
        CHECK_OK(tl_add_series(store, name, "", 0, NULL));
    }
    for (size_t id = TL_SERIES_MAX; id-- > 0;)
        CHECK_OK(tl_append(store, id, (tl_sample){1, (int64_t)id}));
    CHECK_OK(tl_commit(store));
    tl_close(store);
    CHECK_TEXT(output_of("latest s.tide s1023"), "1970-01-01T00:00:00.001Z,1023\n");
    CHECK_TEXT(output_of("verify s.tide"), "ok\n");
    CHECK_INT(file_hash(), 2041430819);
}

static tl_status skip_sample(void *context, tl_sample sample)
{
    (void)context, (void)sample;
    return TL_OK;
}

static tl_status skip_bucket(void *context, const tl_bucket *bucket)
{
    (void)context, (void)bucket;
    return TL_OK;
}

/* Processor time, which other work on the machine does not add to. */
static clock_t time_to_read(tl_store *store, int call)
{
    tl_sample sample;
    clock_t start = clock();
    for (int i = 0; i < 500; i++) {
        if (call == 0)
            CHECK_OK(tl_query(store, 1, TL_ALL_TIME, skip_sample, NULL));
        else if (call == 1)
            CHECK_OK(tl_downsample(store, 1, TL_ALL_TIME, 1000, skip_bucket, NULL));
        else if (call == 2)
            CHECK_OK(tl_latest(store, 1, &sample));
        else
            CHECK_INT(samples_in(store, 1), 1);
    }
    return clock() - start;
}

TEST(other_series_do_not_slow_a_read)
{
    tl_store *store = three_series(1);
    CHECK_OK(tl_append(store, 1, (tl_sample){0, 0}));
    CHECK_OK(tl_commit(store));
    clock_t alone[4];
    for (int call = 0; call < 4; call++)
        alone[call] = time_to_read(store, call);

    for (int64_t i = 0; i < 50000; i++)
        CHECK_OK(tl_append(store, i % 2 ? 0 : 2, (tl_sample){i, 0}));
    CHECK_OK(tl_commit(store));
    for (int call = 0; call < 4; call++) {
        bool quick = false;
        for (int tries = 0; tries < 3 && !quick; tries++)
            quick = time_to_read(store, call) < 5 * alone[call] + CLOCKS_PER_SEC / 100;
        CHECK(quick);
    }
    tl_close(store);
}

enum { MANY = 16000 };

/* Work that should cost about the same in an easy and a hard setting. */
static void check_alike(clock_t (*measure)(bool hard))
{
    clock_t easy = measure(false);
    bool quick = false;
    for (int tries = 0; tries < 2 && !quick; tries++)
        quick = measure(true) < 5 * easy + CLOCKS_PER_SEC / 40;
    CHECK(quick);
}

static void write_many(size_t count, bool newest_first)
{
    static row rows[MANY];
    for (size_t i = 0; i < count; i++)
        rows[i] = (row){0, (int64_t)(newest_first ? count - i : i), i};
    write_format2(rows, count);
}

static tl_store *open_many(size_t count)
{
    tl_store *store;
    write_many(count, false);
    CHECK_OK(tl_open("s.tide", TL_WRITE, &store));
    return store;
}

static clock_t time_to_open(bool newest_first)
{
    tl_store *store;
    write_many(MANY, newest_first);
    clock_t start = clock();
    CHECK_OK(tl_open("s.tide", TL_WRITE, &store));
    tl_close(store);
    return clock() - start;
}

TEST(late_blocks_do_not_slow_opening)
{
    check_alike(time_to_open);
}

static clock_t time_to_find(bool large)
{
    size_t count = large ? MANY : 10;
    tl_store *store = open_many(count);
    clock_t start = clock();
    for (size_t i = 0; i < 10000; i++) {
        tl_block_info info;
        CHECK_OK(tl_get_block(store, i * 7 % count, &info));
        CHECK_INT(info.first_time, i * 7 % count * 1000);
        CHECK_OK(tl_drop_block(store, i * 7 % count));
    }
    clock_t spent = clock() - start;
    tl_close(store);
    return spent;
}

TEST(a_block_is_still_found_by_its_number_at_once)
{
    check_alike(time_to_find);
}

static clock_t time_to_drop(bool half)
{
    tl_store *store = open_many(MANY);
    for (size_t number = 0; number < (half ? MANY : 1); number += 2)
        CHECK_OK(tl_drop_block(store, number));
    clock_t start = clock();
    CHECK_OK(tl_commit(store));
    clock_t spent = clock() - start;
    tl_close(store);
    return spent;
}

TEST(many_drops_do_not_slow_a_commit)
{
    check_alike(time_to_drop);
}

static clock_t time_to_commit(bool many_series)
{
    tl_store *store = three_series(1);
    size_t series = many_series ? 1000 : 3;
    for (size_t id = 3; id < series; id++) {
        char name[24];
        snprintf(name, sizeof name, "s%zu", id);
        CHECK_OK(tl_add_series(store, name, "", 0, NULL));
    }
    for (size_t i = 0; i < MANY; i++)
        CHECK_OK(tl_append(store, i % series, (tl_sample){(int64_t)i, 0}));
    clock_t start = clock();
    CHECK_OK(tl_commit(store));
    clock_t spent = clock() - start;
    tl_close(store);
    return spent;
}

TEST(many_series_do_not_slow_a_commit)
{
    check_alike(time_to_commit);
}

static clock_t time_to_backfill(bool crowded)
{
    tl_store *store = open_many(crowded ? MANY : 1);
    CHECK_OK(tl_append(store, 1, (tl_sample){1000, 0}));
    for (int64_t i = 0; crowded && i < MANY; i++)
        CHECK_OK(tl_append(store, 2, (tl_sample){i, 0}));
    clock_t start = clock();
    for (int64_t time = 0; time < 1000; time++)
        CHECK_OK(tl_backfill(store, 1, &(tl_sample){time, 0}, 1));
    clock_t spent = clock() - start;
    tl_close(store);
    return spent;
}

TEST(other_series_do_not_slow_a_backfill)
{
    check_alike(time_to_backfill);
}
