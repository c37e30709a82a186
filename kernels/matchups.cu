// Parts of preflop matchups: a warp for each player of each part, and a kind of board in each lane.
//
// A row of 32 kinds is one coalesced load a hand, and the tally stays in registers until the warp
// has seen every row, so there is no atomic and no shared memory. Integer issue should limit it.
#include "board_kinds.cuh"

struct Player {
    Part part;
    int own_seat;
    bool categories;

    STEP void add_pattern(int row, int ways, Tally& tally) const {
        Showdown showdown{part.pattern_value(own_seat, row)};
        for (int seat = 0; seat < part.players; ++seat)
            if (seat != own_seat) showdown.meet(part.pattern_value(seat, row));
        tally.add_pots(showdown, ways);
        if (categories) tally.add_category(part.kinds.category_floor, showdown.own, ways);
    }

    STEP void add_change(int stretch, int row, int ways, Tally& tally) const {
        Showdown before{part.plain_value(own_seat, row)};
        Showdown after{max(before.own, part.flush_value(own_seat, stretch))};
        for (int seat = 0; seat < part.players; ++seat) {
            if (seat == own_seat) continue;
            const int plain = part.plain_value(seat, row);
            before.meet(plain);
            after.meet(max(plain, part.flush_value(seat, stretch)));
        }
        tally.add_pots(after, ways);
        tally.add_pots(before, -ways);
        if (categories && after.own != before.own) {
            tally.add_category(part.kinds.category_floor, after.own, ways);
            tally.add_category(part.kinds.category_floor, before.own, -ways);
        }
    }
};

extern "C" __global__ void __launch_bounds__(128, 4)
    matchups(const u8* __restrict__ board_kinds, const short* __restrict__ kinds,
             const u8* __restrict__ suits, int items, int players, u64 dead, int categories,
             int pass, int passes, i64* __restrict__ tallies) {
    const int lane = threadIdx.x % 32, warps = gridDim.x * blockDim.x / 32;
    for (int task = (blockIdx.x * blockDim.x + threadIdx.x) / 32; task < items * players;
         task += warps) {
        const int item = task / players;
        const Part part{tables_at<BoardKinds>(board_kinds), kinds + item * players, players, lane,
                        Pass{pass, passes}};
        const Player player{part, task % players, categories != 0};
        Tally tally;
        if (suits[item] == NO_FLUSH)
            part.each_pattern(dead,
                              [&](int row, int ways) { player.add_pattern(row, ways, tally); });
        else
            part.each_flush(dead, suits[item], [&](int stretch, int row, int ways) {
                player.add_change(stretch, row, ways, tally);
            });
        tally.add_to(tallies + i64(task) * TALLY);
    }
}
