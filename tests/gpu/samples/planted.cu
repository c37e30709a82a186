// A correct kernel, into which `bug` plants one fault. It adds up 128 numbers in 2 blocks of 64.

enum Bug {
    NONE,
    NO_BLOCK_BARRIER,
    NO_WARP_BARRIER,
    NO_BARRIER_BEFORE_REUSE,
    SHUFFLE_AS_BARRIER,
    NO_SHARED_ATOMIC,
    NO_GLOBAL_ATOMIC,
    UNSET_SHARED,
    UNSET_SHARED_IN_SECOND_BLOCK,
    READ_PAST_GLOBAL,
    WRITE_PAST_SHARED,
    SIGNED_OVERFLOW,
    WIDE_SHIFT,
    EARLY_RETURN,
    TWO_BARRIERS,
    ABSENT_LANE,
    LANE_OUTSIDE_MASK,
    SOURCE_OUTSIDE_MASK,
    ENDLESS,
};

struct Scratch {
    int sum;
    int slots[64];
};

// In a template, since the poison must reach shared memory there too.
template <class T>
__device__ __forceinline__ T& shared() {
    __shared__ T instance;
    return instance;
}

extern "C" __global__ void planted(int bug, const int* numbers, int* total) {
    Scratch& scratch = shared<Scratch>();
    __shared__ int pairs[64];
    int t = threadIdx.x;
    int value = numbers[blockIdx.x * 64 + t + (bug == READ_PAST_GLOBAL)];

    bool unset = bug == UNSET_SHARED || (bug == UNSET_SHARED_IN_SECOND_BLOCK && blockIdx.x == 1);
    if (t == 0 && !unset) scratch.sum = 0;
    scratch.slots[t] = value;
    if (bug == EARLY_RETURN && t == 40) return;
    if (bug == TWO_BARRIERS && t < 32)
        __syncthreads();
    else if (bug != NO_BLOCK_BARRIER)
        __syncthreads();
    value = scratch.slots[63 - t];
    if (bug != NO_BARRIER_BEFORE_REUSE) __syncthreads();
    scratch.slots[t] = 0;

    int* own = pairs + t;
    own[bug == WRITE_PAST_SHARED && t == 63] = value;
    if (bug == SHUFFLE_AS_BARRIER)
        __shfl_sync(~0u, value, 0);
    else if (bug != NO_WARP_BARRIER)
        __syncwarp();
    value = pairs[t ^ 1];

    if (bug == SIGNED_OVERFLOW) value += 0x7fffffff;
    if (bug == WIDE_SHIFT) value = 1u << t;
    if (bug == ABSENT_LANE && t != 5) value = __shfl_sync(~0u, value, 0);
    if (bug == LANE_OUTSIDE_MASK) __syncwarp(0xffff);
    if (bug == SOURCE_OUTSIDE_MASK && t < 16) value = __shfl_sync(0xffff, value, 20);
    while (bug == ENDLESS && *(volatile int*)total == 0) continue;

    if (bug == NO_SHARED_ATOMIC)
        scratch.sum += value;
    else
        atomicAdd(&scratch.sum, value);
    __syncthreads();
    if (t == 0 && bug == NO_GLOBAL_ATOMIC)
        *total += scratch.sum;
    else if (t == 0)
        atomicAdd(total, scratch.sum);
    if (t == 0) scratch.sum = 0;
}
