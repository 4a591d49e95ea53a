// The kit's Markdown, laid out for a terminal: headings, paragraphs, lists, tables and code.
#ifndef COURSE_MARKDOWN_H
#define COURSE_MARKDOWN_H

#include "../../common/base/text.h"

// `path` is the page's own, from which its links count.
void markdown_to_text(const char *page, const char *path, rl_text *text);

#endif
