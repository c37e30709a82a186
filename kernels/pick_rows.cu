// Some hands of a sweep, as the columns of a table: a thread for each hand of each group.
//
// Only these columns come down, in the types that a file holds, so the host has no row to build.
// A cell's row is the number of cells before it that have a weight. The bandwidth of device
// memory should limit it.
#include "cards.cuh"

extern "C" __global__ void __launch_bounds__(256)
    pick_rows(const u64* __restrict__ sums,  // [cells, 3 + bins]
              int cells, int hand_count, int bins,
              const u8* __restrict__ weights,       // [cells]
              const u64* __restrict__ wanted,       // a bit for each cell that has a weight
              const int* __restrict__ rows_before,  // for each word of `wanted`
              int rows, int* __restrict__ hand, int* __restrict__ weight,
              double* __restrict__ equity, int* __restrict__ counts,
              short* __restrict__ histogram) {
    for (int cell = blockIdx.x * blockDim.x + threadIdx.x; cell < cells;
         cell += gridDim.x * blockDim.x) {
        const u64 word = wanted[cell / 64], own = 1ull << cell % 64;
        if (!(word & own)) continue;
        const i64 row = rows_before[cell / 64] + __popcll(word & (own - 1));
        const u64* sum = sums + i64(cell) * (3 + bins);
        hand[row] = cell % hand_count;
        weight[row] = weights[cell];
        equity[row] = (double(sum[WIN]) + 0.5 * double(sum[TIE])) / double(sum[TOTAL]);
        for (int column = 0; column < 3; ++column)
            counts[i64(column) * rows + row] = int(sum[column]);
        for (int bin = 0; bin < bins; ++bin) histogram[row * bins + bin] = short(sum[3 + bin]);
    }
}
