#include "prompt.h"

#include "text.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

// The byte that was read after a CR, to see if it was an LF.
static int read_ahead = EOF;

// As read does. A CR, alone or before an LF, is read as an LF.
static ssize_t read_byte(char *next) {
    if (read_ahead != EOF) {
        *next = (char)read_ahead;
        read_ahead = EOF;
    } else {
        const ssize_t count = read(STDIN_FILENO, next, 1);
        if (count != 1) return count;
    }
    if (*next != '\r') return 1;
    unsigned char after = 0;
    if (!isatty(STDIN_FILENO) && read(STDIN_FILENO, &after, 1) == 1 && after != '\n')
        read_ahead = after;
    *next = '\n';
    return 1;
}

bool rl_prompt(const char *prompt, char *line, size_t size) {
    size_t length = 0;
    ssize_t count = 0;
    char next = 0;
    fflush(stdout);
    fputs(prompt, stderr);
    while ((count = read_byte(&next)) == 1 && next != '\n')
        if (length + 1 < size) line[length++] = (char)(next == '\t' ? ' ' : next ? next : '?');
    line[length] = '\0';
    const char *start = rl_trim(line + (strncmp(line, "\xef\xbb\xbf", 3) == 0 ? 3 : 0));
    memmove(line, start, strlen(start) + 1);
    rl_make_printable(line);
    // A terminal has shown the line already.
    if (count != 1 || !isatty(STDIN_FILENO))
        fprintf(stderr, "%s\n", isatty(STDIN_FILENO) ? "" : line);
    return count == 1 || (count == 0 && length > 0);
}
