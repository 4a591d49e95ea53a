// Asking for one line on stdin.
#ifndef RL_PROMPT_H
#define RL_PROMPT_H

#include "base.h"

RL_BEGIN_C

// Shows `prompt` on stderr, and reads a line, trimmed and safe to print. It reads nothing beyond
// a line that ends in LF or CRLF, so another process can have the rest. A CR alone ends one too.
// False at the end of input, or on a signal.
bool rl_prompt(const char *prompt, char *line, size_t size);

RL_END_C
#endif
