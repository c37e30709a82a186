// Runs a grid: one block at a time, one fiber per thread.
//
// A warp runs as far as it can before the next one starts, and a lane likewise, so that a missing
// barrier changes the answer in one of the two orders.

#include <cstdarg>

#include "fiber.h"
#include "runtime.h"

dim3 threadIdx, blockIdx, blockDim, gridDim;

namespace emulator {
namespace {

constexpr unsigned most_threads = 1024;

enum class State { ready, waiting, finished };

// Meetings alternate between two tokens, or a thread that is early for the next one would seem to
// come before a thread that is late in leaving this one.
struct Tokens {
    Bits pair[2];
    unsigned turn;
    void* current() { return &pair[turn % 2]; }
};

struct Thread {
    State state;
    Meeting meeting;
    int line, source;
    unsigned mask;
    Bits offered, received;
    Tokens tokens;  // for the warp meetings in which this is the lowest lane
    Fiber fiber;
};

struct Block {
    Thread threads[most_threads];
    Tokens tokens;
};

// TSan never sees a race within one fiber, so odd and even blocks get fibers of their own.
#ifdef FOR_TSAN
Block crews[2];
#else
Block crews[1];
#endif

Block* block;
const Bits* kernel_arguments;
Bits block_start, grid_end;

[[noreturn]] __attribute__((format(printf, 1, 2))) void fail(const char* format, ...) {
    va_list values;
    va_start(values, format);
    fprintf(stderr, "block %u: ", blockIdx.x);
    vfprintf(stderr, format, values);
    fputc('\n', stderr);
    _exit(1);
}

void thread_body() {
    Fiber::entered();
    for (Thread& self = block->threads[threadIdx.x];; self.fiber.suspend()) {
        acquire(&block_start);
        call_kernel(kernel_arguments);
        release(&grid_end);
        self.state = State::finished;
    }
}

Bits meet(Meeting meeting, unsigned mask, int line, Bits offered = 0, int source = 0) {
    Thread& self = block->threads[threadIdx.x];
    if (!(mask >> threadIdx.x % 32 & 1))
        fail("line %d: thread %u is not in its own mask %08x", line, threadIdx.x, mask);
    self.state = State::waiting;
    self.meeting = meeting;
    self.mask = mask;
    self.line = line;
    self.offered = offered;
    self.source = source;
    self.fiber.suspend();
    return self.received;
}

bool waits_with(const Thread& one, const Thread& other) {
    return one.state == State::waiting && one.meeting == other.meeting && one.mask == other.mask &&
           one.line == other.line;
}

// Ends the warp meeting whose lowest lane is `leader`, if everyone has come.
bool end_warp_meeting(Thread* lanes, int leader) {
    Thread& first = lanes[leader];
    if (first.state != State::waiting || first.meeting == Meeting::block) return false;
    if (__builtin_ctz(first.mask) != leader) return false;
    unsigned votes = 0;
    for (unsigned rest = first.mask; rest; rest &= rest - 1) {
        int lane = __builtin_ctz(rest);
        if (!waits_with(lanes[lane], first)) return false;
        votes |= unsigned(lanes[lane].offered != 0) << lane;
    }
    for (unsigned rest = first.mask; rest; rest &= rest - 1) {
        Thread& thread = lanes[__builtin_ctz(rest)];
        bool shuffles = first.meeting == Meeting::shuffle;
        if (shuffles && !(first.mask >> thread.source & 1))
            fail("line %d: a shuffle reads lane %d, outside its mask", first.line, thread.source);
        thread.received = shuffles ? lanes[thread.source].offered : votes;
        thread.state = State::ready;
    }
    first.tokens.turn += first.meeting == Meeting::warp;
    return true;
}

void run_warp(unsigned warp, bool backward) {
    Thread* lanes = block->threads + 32 * warp;
    for (bool moving = true; moving;) {
        for (int i = 0; i < 32; i++) {
            int lane = backward ? 31 - i : i;
            if (lanes[lane].state != State::ready) continue;
            threadIdx.x = 32 * warp + lane;
            lanes[lane].fiber.resume();
        }
        moving = false;
        for (int lane = 0; lane < 32; lane++) moving |= end_warp_meeting(lanes, lane);
    }
}

// With every warp at rest, either all threads have finished or all are at one barrier.
bool end_block_meeting() {
    Thread* threads = block->threads;
    Thread* waiter = nullptr;
    for (unsigned t = 0; t < blockDim.x; t++) {
        if (threads[t].state != State::waiting) continue;
        waiter = &threads[t];
        if (waiter->meeting != Meeting::block)
            fail("deadlock: thread %u waits at line %d for lanes of mask %08x that never come", t,
                 waiter->line, waiter->mask);
    }
    if (!waiter) return false;
    for (unsigned t = 0; t < blockDim.x; t++) {
        if (threads[t].state == State::finished)
            fail("barrier divergence: thread %u returned before line %d", t, waiter->line);
        if (threads[t].line != waiter->line)
            fail("barrier divergence: threads wait at lines %d and %d", threads[t].line,
                 waiter->line);
        threads[t].state = State::ready;
    }
    block->tokens.turn++;
    return true;
}

void poison_shared(bool backward) {
    char* begin = shared_begin();
    char* end = shared_end();
    if (begin >= end) fail("the linker did not keep shared memory between its edges");
#ifdef FOR_TSAN
    // Fresh pages make TSan forget the last block, which on a GPU had other memory.
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED;
    if (mmap(begin, end - begin, PROT_READ | PROT_WRITE, flags, -1, 0) == MAP_FAILED)
        fail("shared memory could not be mapped afresh");
#endif
    // Huge in one order and negative in the other, as any type. Volatile keeps this from becoming
    // a memset, which ASan would stop at the first red zone.
    Bits poison = backward ? 0xdbdbdbdbdbdbdbdb : 0x5b5b5b5b5b5b5b5b;
    for (char* word = begin; word < end; word += sizeof poison)
        *reinterpret_cast<volatile Bits*>(word) = poison;
}

void run_block(bool backward) {
    unsigned warps = (blockDim.x + 31) / 32;
    for (unsigned t = 0; t < 32 * warps; t++) {
        Thread& thread = block->threads[t];
        thread.state = t < blockDim.x ? State::ready : State::finished;
        if (t < blockDim.x && !thread.fiber.created()) thread.fiber.create(thread_body);
    }
    poison_shared(backward);
    release(&block_start);
    do {
        for (unsigned i = 0; i < warps; i++) run_warp(backward ? warps - 1 - i : i, backward);
    } while (end_block_meeting());
}

}  // namespace

void sync_block(int line) {
    void* token = block->tokens.current();
    release(token);
    meet(Meeting::block, ~0u, line);
    acquire(token);
}

void sync_warp(unsigned mask, int line) {
    unsigned leader = threadIdx.x / 32 * 32 + (mask ? __builtin_ctz(mask) : 0);
    void* token = block->threads[leader].tokens.current();
    release(token);
    meet(Meeting::warp, mask, line);
    acquire(token);
}

// CUDA promises no memory ordering at a shuffle or a vote, so these tell TSan of none.
Bits shuffle(unsigned mask, Bits value, int source_lane, int line) {
    return meet(Meeting::shuffle, mask, line, value, source_lane);
}

unsigned ballot(unsigned mask, bool vote, int line) {
    return meet(Meeting::ballot, mask, line, vote);
}

void run_grid(unsigned blocks, unsigned threads, bool backward, const Bits* arguments) {
    gridDim = {blocks, 1, 1};
    blockDim = {threads, 1, 1};
    kernel_arguments = arguments;
    for (unsigned i = 0; i < blocks; i++) {
        blockIdx.x = backward ? blocks - 1 - i : i;
        block = &crews[i % (sizeof crews / sizeof *crews)];
        run_block(backward);
    }
    acquire(&grid_end);
}

}  // namespace emulator
