#include "numerics/fail.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A message may quote a file, and a terminal would obey the control characters in it. Those from
 * U+0080 to U+009F are the bytes C2 80 to C2 9F. */
static void hide_controls(unsigned char *text)
{
    for (; *text != '\0'; text++)
        if ((*text < ' ' && *text != '\t' && *text != '\n') || *text == 0x7F)
            *text = '?';
        else if (text[0] == 0xC2 && text[1] >= 0x80 && text[1] <= 0x9F)
            text[0] = text[1] = '?';
}

bool at_error_set(at_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    hide_controls((unsigned char *)error->message);
    return false;
}

/* The character at `text`, if it would reorder what follows it on the line, and otherwise 0. */
static unsigned direction_mark(const unsigned char *text)
{
    if (text[0] != 0xE2 || (text[1] & 0xFE) != 0x80 || (text[2] & 0xC0) != 0x80)
        return 0;
    const unsigned c = 0x2000 | (text[1] & 1u) << 6 | (text[2] & 0x3Fu);
    return (c >= 0x202A && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069) ? c : 0;
}

/* It allocates nothing, since the message may be that memory has run out. */
static AT_PRINTF(1, 0) void put_message(const char *format, va_list arguments)
{
    char message[1 << 13];
    if (vsnprintf(message, sizeof message, format, arguments) >= (int)sizeof message)
        memcpy(message + sizeof message - 4, "...", 4);
    hide_controls((unsigned char *)message);
    const char *rest = message;
    for (const char *at = message; *at != '\0'; at++) {
        const unsigned mark = direction_mark((const unsigned char *)at);
        if (mark != 0) {
            fprintf(stderr, "%.*s<U+%04X>", (int)(at - rest), rest, mark);
            rest = at + 3;
        }
    }
    fprintf(stderr, "%s\n", rest);
}

void at_tell(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    put_message(format, arguments);
    va_end(arguments);
}

/* A program that stops on an error frees nothing, and the leak sanitizer is told so. */
static volatile bool failing;

#ifndef __has_feature
#define __has_feature(name) 0
#endif
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
#include <sanitizer/lsan_interface.h>
int __lsan_is_turned_off(void)
{
    return failing;
}
#endif

/* The lock is never released, so only the first thread to fail reports and exits. */
static AT_PRINTF(1, 0) void report(const char *format, va_list arguments)
{
    flockfile(stderr);
    failing = true;
    fputs("error: ", stderr);
    put_message(format, arguments);
}

void at_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(format, arguments);
    va_end(arguments);
    exit(1);
}

void at_fail_usage(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(format, arguments);
    va_end(arguments);
    exit(2);
}

static void *granted(void *items, size_t count, size_t size)
{
    if (items == NULL)
        at_fail("out of memory, asking for %zu items of %zu bytes", count, size);
    return items;
}

void *at_allocate(size_t count, size_t size)
{
    return granted(calloc(count > 0 ? count : 1, size), count, size);
}

void *at_resize(void *items, size_t count, size_t size)
{
    AT_REQUIRE(size > 0 && count <= SIZE_MAX / size);
    return granted(realloc(items, (count > 0 ? count : 1) * size), count, size);
}

char *at_format(const char *format, ...)
{
    AT_REQUIRE(format != NULL);
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    AT_REQUIRE(length >= 0);

    char *text = at_allocate((size_t)length + 1, 1);
    va_start(arguments, format);
    vsnprintf(text, (size_t)length + 1, format, arguments);
    va_end(arguments);
    return text;
}
