#include "rewrite.h"

#include "markers.h"

enum { MOST_DECLARATORS = 64 };

typedef struct {
    size_t first, end; // `end` is its semicolon, or the brace that opens a function's body
    bool is_function;
    size_t names[MOST_DECLARATORS];
    int name_count;
} declaration;

static size_t statement_start(const token_list *tokens, size_t i) {
    for (; i > 0 && !token_is_one_of(tokens, i - 1, ";{}"); i--)
        if (token_is(tokens, i - 1, ":") && !token_is(tokens, i, ":") &&
            !token_is(tokens, i - 2, ":"))
            break;
    return i;
}

// The body's opening brace, or the semicolon of a prototype.
static size_t function_end(const token_list *tokens, size_t i) {
    while (i + 1 < tokens->count && !token_is_one_of(tokens, i, "{;"))
        i = token_group_end(tokens, i) + 1;
    return i < tokens->count ? i : tokens->count - 1;
}

// A declarator's name is its last word before a bracket, an initialiser, a comma or the end.
static declaration read_declaration(const token_list *tokens, size_t marker) {
    declaration found = {.first = statement_start(tokens, marker), .end = tokens->count - 1};
    size_t name = 0;
    bool named = false;
    for (size_t i = marker + 1, angles = 0; i + 1 < tokens->count;
         i = token_group_end(tokens, i) + 1) {
        if (is_attribute(tokens, i) || token_is(tokens, i, "decltype")) {
            i++;
        } else if (!named && (angles > 0 || token_is(tokens, i, "<"))) {
            angles += (size_t)token_is(tokens, i, "<") - (size_t)token_is(tokens, i, ">");
        } else if (!named && token_is(tokens, i, "(") && token_is(tokens, i + 1, "*")) {
            name = i + 2; // a pointer to a function or to an array
            named = true;
        } else if (!named && (token_is(tokens, i, "(") || token_is(tokens, i, "operator") ||
                              (!name && token_is(tokens, i, "{")))) {
            found.is_function = true;
            found.end = function_end(tokens, i);
            return found;
        } else if (token_is_one_of(tokens, i, ",;")) {
            if (name && found.name_count < MOST_DECLARATORS) found.names[found.name_count++] = name;
            named = false;
            found.end = i;
            if (token_is(tokens, i, ";")) break;
        } else if (token_is_one_of(tokens, i, "[=")) {
            named = true;
        } else if (!named && tokens->at[i].is_word) {
            name = i;
        }
    }
    return found;
}

static size_t find_in(const token_list *tokens, const declaration *within, const char *word) {
    for (size_t i = within->first; i < within->end; i++)
        if (token_is(tokens, i, word)) return i + 1;
    return 0;
}

// An empty asm only steers the optimiser, and can go.
static void replace_assembly(token_list *tokens, size_t first, size_t last) {
    for (size_t i = first; i < last; i++) {
        if (!token_is(tokens, i, "asm") && !token_is(tokens, i, "__asm__") &&
            !token_is(tokens, i, "__asm"))
            continue;
        size_t open = i + 1;
        while (open < last && tokens->at[open].is_word) open++;
        if (tokens->at[i].dropped) continue;
        bool empty = token_is(tokens, open + 1, "\"\"") && token_is_one_of(tokens, open + 2, ":)");
        rl_text_add(before_token(tokens, i),
                    empty ? "(void)0" : "emu_unsupported(\"inline assembly (PTX or AMD ISA)\")");
        drop_tokens(tokens, i, token_group_end(tokens, open));
    }
}

// The host's compiler would take `float x[warpSize]` for an array of variable length.
static void demand_constant_sizes(token_list *tokens, size_t first, size_t last) {
    for (size_t i = first + 2; i < last; i++) {
        if (!token_is(tokens, i, "[") || !tokens->at[i - 1].is_word || !tokens->at[i - 2].is_word ||
            token_is(tokens, i - 2, "return") || token_is(tokens, i - 2, "else") ||
            token_is(tokens, i - 2, "do") || token_is(tokens, i - 2, "new") ||
            token_is(tokens, i - 2, "sizeof"))
            continue;
        const declaration size = {.first = i, .end = token_group_end(tokens, i)};
        if (!find_in(tokens, &size, "warpSize") || before_token(tokens, i + 1)->length) continue;
        rl_text_add(before_token(tokens, i + 1), "emu::constant<(");
        rl_text_add(before_token(tokens, size.end), ")>");
    }
}

static void rewrite_function(token_list *tokens, const declaration *function, bool is_kernel) {
    if (!token_is(tokens, function->end, "{")) return;
    size_t close = token_group_end(tokens, function->end);
    replace_assembly(tokens, function->end, close);
    demand_constant_sizes(tokens, function->end, close);
    if (!is_kernel) return;
    // In front of the brace, so that the lambda takes the body as its own.
    rl_text *opening = before_token(tokens, function->end);
    size_t bounds = find_in(tokens, function, LAUNCH_BOUNDS);
    rl_text_add(opening, "{ emu::defer_kernel(emu::most_threads");
    if (bounds)
        copy_tokens(tokens, bounds, token_group_end(tokens, bounds), opening);
    else
        rl_text_add(opening, "()");
    bool is_restricted = false;
    for (size_t i = function->first; i < function->end; i++)
        is_restricted |= token_is(tokens, i, "__restrict__") || token_is(tokens, i, "__restrict");
    rl_text_add(opening, ", %s, [=]() mutable ", is_restricted ? "true" : "false");
    rl_text_add(before_token(tokens, close), "}); ");
}

#define NAME(index) tokens->at[index].length, tokens->at[index].start

static void rewrite_variables(token_list *tokens, const declaration *variables) {
    if (find_in(tokens, variables, SHARED) || find_in(tokens, variables, "extern") ||
        find_in(tokens, variables, "template"))
        return;
    rl_text *added = before_token(tokens, variables->end);
    if (added->length > 0) return; // it has two markers, as in __device__ __constant__
    for (int i = 0; i < variables->name_count; i++) {
        size_t name = variables->names[i];
        rl_text_add(
            added,
            "; static const int %.*s_emu_known = emu::declare_variable(%.*s, \"%.*s\", %d, %d)",
            NAME(name), NAME(name), NAME(name), find_in(tokens, variables, CONSTANT) != 0,
            find_in(tokens, variables, MANAGED) != 0);
    }
}

// The declaration becomes a typedef, which spares us from understanding its type.
static void rewrite_shared(token_list *tokens, const declaration *arrays, bool is_in_function) {
    bool dynamic = find_in(tokens, arrays, "extern") != 0;
    rl_text_add(before_token(tokens, arrays->first), "typedef ");
    for (size_t i = arrays->first; i < arrays->end; i = token_group_end(tokens, i) + 1) {
        if (is_attribute(tokens, i)) drop_tokens(tokens, i, token_group_end(tokens, i + 1));
        if (token_is(tokens, i, "extern") || token_is(tokens, i, "static"))
            drop_tokens(tokens, i, i);
    }
    for (int i = 0; i < arrays->name_count; i++) {
        size_t name = arrays->names[i];
        rl_text_add(before_token(tokens, name), "emu_type_of_");
        rl_text *added = before_token(tokens, arrays->end);
        if (dynamic) {
            rl_text_add(
                added,
                "; %sauto &%.*s = *(emu_type_of_%.*s *)(emu_dynamic_shared + EMU_SHARED_MARGIN)",
                is_in_function ? "" : "static ", NAME(name), NAME(name));
            continue;
        }
        rl_text_add(added, "; static emu::shared_box<emu_type_of_%.*s> %.*s_emu_box", NAME(name),
                    NAME(name));
        rl_text_add(added, "; static constexpr auto &%.*s = %.*s_emu_box.value", NAME(name),
                    NAME(name));
        rl_text_add(
            added,
            "; const int %.*s_emu_known = emu_declare_shared(&%.*s_emu_box.handle, &%.*s, sizeof %.*s, \"%.*s\")",
            NAME(name), NAME(name), NAME(name), NAME(name), NAME(name));
    }
}

static bool three_of(const token_list *tokens, size_t i, const char *character) {
    return token_is(tokens, i, character) && token_is(tokens, i + 1, character) &&
           token_is(tokens, i + 2, character);
}

// What does not parse is left as it is, for the compiler to point at.
static void rewrite_launch(token_list *tokens, size_t open) {
    size_t close = open + 3;
    while (!three_of(tokens, close, ">") || !token_is(tokens, close + 3, "(")) {
        if (close >= tokens->count || token_is(tokens, close, ";")) return;
        close = token_group_end(tokens, close) + 1;
    }
    rl_text *launch = before_token(tokens, token_group_end(tokens, close + 3));
    rl_text_add(launch, "), emu::launch(");
    copy_tokens(tokens, open + 3, close - 1, launch);
    drop_tokens(tokens, open, close + 2);
}

// The kernel's type says how to read its arguments, so a cast to void * must go.
static void keep_kernels_type(token_list *tokens, size_t argument) {
    const bool is_named_cast = token_is(tokens, argument, "reinterpret_cast");
    const size_t open = argument + is_named_cast;
    const size_t type = open + 1 + token_is(tokens, open + 1, "const");
    if (token_is_one_of(tokens, open, "(<") && token_is(tokens, type, "void") &&
        token_is(tokens, type + 1, "*") && token_is_one_of(tokens, type + 2, ")>"))
        drop_tokens(tokens, argument, type + 2);
}

// `function_close` is the end of the latest function of device code.
static void rewrite_token(token_list *tokens, size_t i, size_t *function_close) {
    if (token_is(tokens, i, "cudaLaunchKernel") && token_is(tokens, i + 1, "("))
        keep_kernels_type(tokens, i + 2);
    if (three_of(tokens, i, "<") && !token_is(tokens, i - 1, "operator")) rewrite_launch(tokens, i);
    if (token_is(tokens, i, LAUNCH_BOUNDS)) drop_tokens(tokens, i, token_group_end(tokens, i + 1));
    bool kernel = token_is(tokens, i, GLOBAL), shared = token_is(tokens, i, SHARED);
    if (!kernel && !shared && !token_is(tokens, i, DEVICE) && !token_is(tokens, i, CONSTANT) &&
        !token_is(tokens, i, MANAGED))
        return;
    // The runtime knows a kernel by the function that it is called from.
    if (kernel) rl_text_add(before_token(tokens, i), "__attribute__((noinline, noipa)) ");
    drop_tokens(tokens, i, i);
    declaration marked = read_declaration(tokens, i);
    if (marked.is_function && token_group_end(tokens, marked.end) > *function_close)
        *function_close = token_group_end(tokens, marked.end);
    if (marked.is_function)
        rewrite_function(tokens, &marked, kernel);
    else if (shared)
        rewrite_shared(tokens, &marked, i < *function_close);
    else
        rewrite_variables(tokens, &marked);
}

void rewrite_for_emulator(const char *preprocessed, rl_text *rewritten) {
    token_list tokens;
    tokenize(preprocessed, &tokens);
    for (size_t i = 0, function_close = 0; i < tokens.count && !tokens.out_of_memory; i++)
        rewrite_token(&tokens, i, &function_close);
    write_tokens(&tokens, rewritten);
    free_tokens(&tokens);
}
