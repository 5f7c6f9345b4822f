/* Changes that keep text well-formed, and so reach what lies behind a parser's first checks. */
#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);

typedef struct range {
    size_t begin, end;
} range;

static int is_in_line(int byte) {
    return byte != '\n';
}

static int is_in_word(int byte) {
    return isalpha(byte) || byte == '_' || byte == '-';
}

/* The first run of such bytes that is not wholly before `at`. */
static range find_run(const uint8_t *data, size_t size, size_t at, int (*belongs)(int)) {
    while (at < size && !belongs(data[at]))
        at++;
    range run = {at, at};
    while (run.begin > 0 && belongs(data[run.begin - 1]))
        run.begin--;
    while (run.end < size && belongs(data[run.end]))
        run.end++;
    return run;
}

static size_t replace(uint8_t *data, size_t size, size_t room, range old, const void *text,
                      size_t length) {
    static uint8_t copy[1024];
    if (length > sizeof copy || size - (old.end - old.begin) + length > room)
        return size;
    memcpy(copy, text, length);
    memmove(data + old.begin + length, data + old.end, size - old.end);
    memcpy(data + old.begin, copy, length);
    return size - (old.end - old.begin) + length;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
    static const char *const numbers[] = {"0",
                                          "1",
                                          "2",
                                          "7",
                                          "255",
                                          "256",
                                          "65536",
                                          "2147483648",
                                          "4294967295",
                                          "4294967296",
                                          "9223372036854",
                                          "4611686018427387904",
                                          "9223372036854775807",
                                          "18446744073709551615",
                                          "-1",
                                          "0.5",
                                          "1e-300",
                                          "1e308"};
    size_t way = rand_r(&seed) % 5;
    if (way == 0 || size == 0)
        return LLVMFuzzerMutate(data, size, room);
    int (*belongs)(int) = way <= 2 ? isdigit : way == 3 ? is_in_word : is_in_line;
    range old = find_run(data, size, rand_r(&seed) % size, belongs);
    range other = find_run(data, size, rand_r(&seed) % size, belongs);
    if (way == 1) {
        const char *number = numbers[rand_r(&seed) % (sizeof numbers / sizeof *numbers)];
        return replace(data, size, room, old, number, strlen(number));
    }
    if (way == 4 && rand_r(&seed) % 2)
        other.end = other.begin;
    return replace(data, size, room, old, data + other.begin, other.end - other.begin);
}
