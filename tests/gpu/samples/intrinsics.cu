// One row of answers for each intrinsic, from one block of 64 threads.

typedef unsigned long long Word;

__constant__ short ZEROS[4] = {0, 0, 0, 0};
__constant__ short PRIMES[4] = {2, 3, 5, 7};

__device__ __noinline__ int prime(int t) { return PRIMES[t % 4] + ZEROS[t % 4]; }

extern "C" __global__ void __launch_bounds__(64)
    intrinsics(const Word* __restrict__ words, signed char tiny, double scale, unsigned short small,
               long long* __restrict__ rows, unsigned* merged) {
    const unsigned all = ~0u;
    int t = threadIdx.x;
    Word word = __ldg(words + t);
    unsigned low = word;
    Word answers[] = {
        __shfl_sync(all, word, 35),
        __shfl_sync(all, low, 1, 8),
        __shfl_up_sync(all, word, 3),
        __shfl_down_sync(all, word, 3),
        __shfl_down_sync(all, word, 3, 16),
        Word(__shfl_xor_sync(all, t * scale, 5)),
        __ballot_sync(all, word & 4),
        __ballot_sync(t % 2 ? 0xaaaaaaaa : 0x55555555, word & 4),
        Word(__any_sync(all, t == 40)),
        Word(__all_sync(all, t != 40)),
        Word(__popc(low)),
        Word(__popcll(word)),
        Word(__ffs(low)),
        Word(__ffsll(word)),
        Word(__clz(low)),
        __umulhi(low, low),
        Word(min(max(t, 10), 50) + tiny + small + prime(t)),
    };
#pragma unroll
    for (int row = 0; row < int(sizeof answers / sizeof word); row++)
        rows[row * 64 + t] = answers[row];
    atomicOr(merged, 1u << t % 20);
    atomicMax(merged + 1, low);
    atomicAdd(merged + 2, low);
}
