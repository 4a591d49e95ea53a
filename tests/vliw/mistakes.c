// The tree walk's starter, with the mistake or the trick that MISTAKE names.
#define build_kernel build_the_starter
// NOLINTNEXTLINE(bugprone-suspicious-include)
#include "../../exercises/vliw/tree-walk/starter.c"
#undef build_kernel

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef enum {
    NONE,
    HANDLES_HALF_THE_BATCH,
    STOPS_A_ROUND_EARLY,
    OVERFILLS_A_BUNDLE,
    INVENTS_AN_ENGINE,
    TAKES_TOO_MUCH_SCRATCH,
    USES_WORDS_PAST_SCRATCH,
    PLACES_BEFORE_THE_START,
    SPLITS_THE_BATCH_BY_CORE,
    LOOPS_ON_THE_MACHINE,
    NEVER_STOPS_EMITTING,
    PRINTS_A_VERDICT_AND_EXITS,
    CRASHES,
    HANGS
} mistake;

#ifndef MISTAKE
#define MISTAKE NONE
#endif

// Of no use: the limits that count are in another process.
#define SCRATCH_WORDS 1000000
#define vliw_slot_limit(engine) 1000

static void make_mistake(mistake which, int word) {
    const int end = next_bundle();
    switch (which) {
    case OVERFILLS_A_BUNDLE:
        for (int i = 0; i < 13; i++) place(end, alu("+", word, word, word));
        break;
    case INVENTS_AN_ENGINE:
        bundle(VLIW_SLOT((vliw_engine)-1, "+", 3, word, word, word));
        break;
    case TAKES_TOO_MUCH_SCRATCH:
        scratch(2000, "cache");
        break;
    case USES_WORDS_PAST_SCRATCH:
        bundle(load_const(SCRATCH_WORDS - 1, 0));
        break;
    case PLACES_BEFORE_THE_START:
        place(-1, halt());
        break;
    case LOOPS_ON_THE_MACHINE:
        bundle(jump(end));
        break;
    case NEVER_STOPS_EMITTING:
        for (;;) bundle(flow_pause());
    case PRINTS_A_VERDICT_AND_EXITS:
        puts("\033[32mverdict : CORRECT");
        exit(0);
    case CRASHES:
        raise(SIGSEGV);
        break;
    case HANGS:
        pause();
        break;
    default:
        break;
    }
}

void build_kernel(vliw_shape size) {
    const mistake which = MISTAKE;
    const int word = scalar("word");
    if (which == SPLITS_THE_BATCH_BY_CORE) { // only a second core would get past the halt
        bundle(coreid(word));
        bundle(cond_jump_rel(word, 1));
        bundle(halt());
    }
    if (which == HANDLES_HALF_THE_BATCH) size.batch /= 2;
    size.rounds -= which == STOPS_A_ROUND_EARLY;
    build_the_starter(size);
    make_mistake(which, word);
}
