// Parts of preflop matchups: a warp for each player of each part, and a kind of board in each lane.
//
// A row of 32 kinds is one coalesced load a hand, and the tally stays in registers until the warp
// has seen every row, so there is no atomic and no shared memory. Integer issue should limit it.
#include "cards.cuh"

constexpr int NO_FLUSH = 4, NO_RANK = 13, PADDING = 1 << 13;
constexpr int PATTERN_ROWS = 193, STRETCHES = 73, ROWS = 1159;

struct HandKind {
    short low, high, rank_pair, holding, held;
};

struct Stretch {
    short size, first_row, end_row;
};

// The rows come first, so that each starts on a 64-byte boundary.
struct BoardKinds {
    short ways[13][5][PATTERN_ROWS][32];
    short pattern_value[91][PATTERN_ROWS][32];
    short suited[STRETCHES][32];
    short plain_value[91][ROWS][32];
    short flush_value[92][STRETCHES][32];
    HandKind hand[338];
    Stretch stretch[STRETCHES];
    u8 off_suit[ROWS][2];
    short category_floor[9];
};

struct Part {
    const BoardKinds& kinds;
    const short* hands;
    int players, player, lane;
    bool categories;

    STEP const HandKind& hand(int seat) const { return kinds.hand[hands[seat]]; }

    // Four bits a rank: its cards that are not dead, not in a hand and not among `suited`.
    STEP u64 cards_left(u64 dead, int suited) const {
        u64 left = 1ull << 4 * NO_RANK;
        for (int rank = 0; rank < 13; ++rank) {
            int cards = 4 - __popcll(dead >> rank & EACH_SUIT) - (suited >> rank & 1);
            for (int seat = 0; seat < players; ++seat)
                cards -= (hand(seat).low == rank) + (hand(seat).high == rank);
            left |= u64(max(cards, 0)) << 4 * rank;
        }
        return left;
    }

    STEP void without_flushes(u64 dead, Tally& tally) const {
        const u64 left = cards_left(dead, 0);
        for (int row = 0; row < PATTERN_ROWS; ++row) {
            int ways = 1;
#pragma unroll
            for (int rank = 0; rank < 13; ++rank)
                ways *= kinds.ways[rank][left >> 4 * rank & 15][row][lane];
            Showdown showdown{kinds.pattern_value[hand(player).rank_pair][row][lane]};
            for (int seat = 0; seat < players; ++seat)
                if (seat != player)
                    showdown.meet(kinds.pattern_value[hand(seat).rank_pair][row][lane]);
            tally.add_pots(showdown, ways);
            if (categories) tally.add_category(kinds.category_floor, showdown.own, ways);
        }
    }

    STEP void add_change(int stretch, int row, int ways, Tally& tally) const {
        const auto plain = [&](int seat) -> int {
            return kinds.plain_value[hand(seat).rank_pair][row][lane];
        };
        const auto flush = [&](int seat) -> int {
            return kinds.flush_value[hand(seat).holding][stretch][lane];
        };
        Showdown before{plain(player)}, after{max(before.own, flush(player))};
        for (int seat = 0; seat < players; ++seat) {
            if (seat == player) continue;
            before.meet(plain(seat));
            after.meet(max(plain(seat), flush(seat)));
        }
        tally.add_pots(after, ways);
        tally.add_pots(before, -ways);
        if (categories && after.own != before.own) {
            tally.add_category(kinds.category_floor, after.own, ways);
            tally.add_category(kinds.category_floor, before.own, -ways);
        }
    }

    STEP void flushes(u64 dead, int suit, Tally& tally) const {
        int gone = PADDING | ranks_in(dead, suit), most_held = 0;
        for (int seat = 0; seat < players; ++seat) {
            gone |= hand(seat).held;
            most_held = max(most_held, __popc(hand(seat).held));
        }
        const u64 left = cards_left(dead, ~gone);
        for (int index = 0; index < STRETCHES; ++index) {
            const Stretch stretch = kinds.stretch[index];
            if (stretch.size + most_held < 5 || kinds.suited[index][lane] & gone) continue;
            for (int row = stretch.first_row; row < stretch.end_row; ++row) {
                const int a = kinds.off_suit[row][0], b = kinds.off_suit[row][1];
                const int paired = a == b && a != NO_RANK;
                const int ways = int(left >> 4 * a & 15) * (int(left >> 4 * b & 15) - paired);
                add_change(index, row, ways >> paired, tally);
            }
        }
    }
};

extern "C" __global__ void __launch_bounds__(128, 4)
    matchups(const u8* __restrict__ board_kinds, const short* __restrict__ kinds,
             const u8* __restrict__ suits, int items, int players, u64 dead, int categories,
             i64* __restrict__ tallies) {
    const int lane = threadIdx.x % 32, warps = gridDim.x * blockDim.x / 32;
    for (int task = (blockIdx.x * blockDim.x + threadIdx.x) / 32; task < items * players;
         task += warps) {
        const int item = task / players, player = task % players;
        const Part part{tables_at<BoardKinds>(board_kinds),
                        kinds + item * players,
                        players,
                        player,
                        lane,
                        categories != 0};
        Tally tally;
        if (suits[item] == NO_FLUSH)
            part.without_flushes(dead, tally);
        else
            part.flushes(dead, suits[item], tally);
        tally.write(tallies + i64(task) * TALLY);
    }
}
