// What a kernel and the emulator's runtime know of each other. Like NVRTC, it offers the kernel no
// standard header.
#pragma once

struct dim3 {
    unsigned x, y, z;
};
extern dim3 threadIdx, blockIdx, blockDim, gridDim;

namespace emulator {

using Bits = unsigned long long;

enum class Meeting { block, warp, shuffle, ballot };

// Each of these suspends the calling thread until the others arrive from the same line.
void sync_block(int line);
void sync_warp(unsigned mask, int line);
Bits shuffle(unsigned mask, Bits value, int source_lane, int line);
unsigned ballot(unsigned mask, bool vote, int line);

struct Parameter {
    char kind;  // NumPy's letter: i, u or f
    int size;
    bool pointer, writable;
};

// Defined by the kernel's object file. A size of 0 ends the list.
extern const Parameter* const parameters;
void call_kernel(const Bits* arguments);

void run_grid(unsigned blocks, unsigned threads, bool backward, const Bits* arguments);

// The kernel's __shared__ variables lie between these two addresses: see edge.cpp.
char* shared_begin();
char* shared_end();

}  // namespace emulator
