// A sum of squares, run once on each device before it is trusted with a job.
//
// It leans on what the other kernels lean on: a copy in each direction, 64-bit shuffles, shared
// memory across a barrier, and an atomic. Blocks must be whole warps.

extern "C" __global__ void known_answer(const int* __restrict__ numbers,  // [count]
                                        int count,
                                        unsigned long long* total) {  // [1], zeroed
    __shared__ unsigned long long warp_sums[32];

    unsigned long long sum = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
        sum += (long long)numbers[i] * numbers[i];

    for (int distance = 16; distance > 0; distance /= 2)
        sum += __shfl_down_sync(0xffffffffu, sum, distance);
    if (threadIdx.x % 32 == 0) warp_sums[threadIdx.x / 32] = sum;
    __syncthreads();

    if (threadIdx.x < blockDim.x / 32) atomicAdd(total, warp_sums[threadIdx.x]);
}
