// Entering a batch of deals in a ledger: a warp for each node, whose lanes share out the classes.
//
// It clears the playout's sums for the next batch, so an audit stays on the device, and only four
// totals a node come down. It runs once for thousands of deals, so its doubles cost little.
#include "hero.cuh"

constexpr int HANDS = 0, PAID = 1, GAIN_HIGH = 2, GAIN_LOW = 3;

STEP double mean(double total, double count) { return count > 0 ? total / count : 0; }

// One cell's sums over all the batches so far.
struct Moments {
    double edge, count, edge_squared, edge_count, count_squared, fold, even_edge, even_count;

    STEP void add(double more_edge, double more_count, double more_fold, bool is_even) {
        edge += more_edge;
        count += more_count;
        edge_squared += more_edge * more_edge;
        edge_count += more_edge * more_count;
        count_squared += more_count * more_count;
        fold += more_fold;
        even_edge += is_even ? more_edge : 0;
        even_count += is_even ? more_count : 0;
    }

    STEP double gain_erring_low(double played) const {
        const double even = mean(even_edge, even_count);
        const double odd = mean(edge - even_edge, count - even_count);
        return count * (((even > 0) - played) * odd + ((odd > 0) - played) * even) / 2;
    }
};

extern "C" __global__ void __launch_bounds__(128)
    ledger(int nodes, const u16* __restrict__ strategy, u64* __restrict__ sums, int is_even,
           double* __restrict__ moments, double* __restrict__ totals) {
    const int lane = threadIdx.x % 32, warps = gridDim.x * blockDim.x / 32;
    for (int node = (blockIdx.x * blockDim.x + threadIdx.x) / 32; node < nodes; node += warps) {
        double total[4] = {};
        for (int hand = lane; hand < CLASSES; hand += 32) {
            const int cell = node * CLASSES + hand;
            u64* sum = sums + node * 3 * CLASSES + hand;
            const double count = i64(sum[COUNT * CLASSES]), fold = i64(sum[FOLD_SUM * CLASSES]);
            const double edge = i64(sum[ALL_IN_SUM * CLASSES] - sum[FOLD_SUM * CLASSES]);
            sum[COUNT * CLASSES] = sum[ALL_IN_SUM * CLASSES] = sum[FOLD_SUM * CLASSES] = 0;

            Moments& so_far = reinterpret_cast<Moments*>(moments)[cell];
            so_far.add(edge, count, fold, is_even);

            const double played = strategy[cell] / double(ALWAYS);
            total[HANDS] += count;
            total[PAID] += fold + played * edge;
            total[GAIN_HIGH] += max(so_far.edge, 0.0) - played * so_far.edge;
            total[GAIN_LOW] += so_far.gain_erring_low(played);
        }
#pragma unroll
        for (int row = 0; row < 4; ++row) {
            for (int distance = 16; distance; distance /= 2)
                total[row] += __shfl_xor_sync(WARP, total[row], distance);
            if (lane == 0) totals[row * nodes + node] = total[row];
        }
    }
}
