// Deals drawn for one push/fold decision: a block for each item, 192 deals at a time.
//
// Each thread deals and plays out one deal; then each takes a class through all of them, in order,
// so the floating-point sums repeat exactly and need no atomic. Consumer cards are slow at
// doubles, so a tile is summed in floats, and only the tiles in doubles. Integer issue should limit
// it.
#include "hero.cuh"

struct Deal {
    Board board;
    u64 live;
    float importance;
    Hand hands[MOST_PLAYERS];
};

STEP void deal_one(const HandLookups& look, const Range* ranges, const int* order,
                   const int* dealt_from, int seats, int hero, u64 key, Deal& deal) {
    u64 gone = 0, own_cards = 0;
    float importance = 1;
    for (int turn = 0; turn < seats && importance != 0; ++turn) {
        int combo = 0;
        if (dealt_from[turn] >= 0) {
            combo = draw_hand(look, ranges[dealt_from[turn]], key, turn, gone, importance);
            gone |= look.mask[combo];
            own_cards = order[turn] == hero ? look.mask[combo] : own_cards;
        }
        deal.hands[order[turn]].value = combo;  // Kept here until there is a board.
    }
    deal.importance = importance;
    if (importance == 0) return;
    Dealer dealer{random_bits(key, CARD_DRAW), gone};
    const Board board = deal.board = read_board(look, dealer.cards(5));
    deal.live = own_cards ? own_cards : ~dealer.gone;
    for (int seat = 0; seat < seats; ++seat)
        deal.hands[seat] = hand_of(look, board, deal.hands[seat].value, key, seat);
}

extern "C" __global__ void __launch_bounds__(CLASS_THREADS, 3)
    top_up(const u8* __restrict__ hand_lookups, const u8* __restrict__ class_lookups, int seats,
           u64 by_depth, const int* __restrict__ payoffs, const u16* __restrict__ strategy,
           int fold_varies, const u8* __restrict__ range_tables, const int* __restrict__ nodes,
           const int* __restrict__ order, const int* __restrict__ dealt_from,
           const int* __restrict__ deal_counts, const u64* __restrict__ keys, int items,
           double* __restrict__ sums) {
    const HandLookups& look = tables_at<HandLookups>(hand_lookups);
    const ClassLookups& classes = tables_at<ClassLookups>(class_lookups);
    const ChartedGame game{seats, by_depth, payoffs, strategy, fold_varies != 0};
    __shared__ Deal deals[CLASS_THREADS];
    __shared__ Score scores[CLASS_THREADS];
    const int own = threadIdx.x;

    for (int item = blockIdx.x; item < items; item += gridDim.x) {
        const int hero = seat_of(nodes[item]), all_in = all_in_at(nodes[item]);
        const int deal_count = deal_counts[item];
        double count = 0, pays = 0, fold = 0;
        for (int start = 0; start < deal_count; start += CLASS_THREADS) {
            const int tile = min(CLASS_THREADS, deal_count - start);
            if (own < tile) {
                deal_one(look, &tables_at<Range>(range_tables), order + item * seats,
                         dealt_from + item * seats, seats, hero,
                         random_bits(keys[item], start + own), deals[own]);
                const auto hands = [&](int seat) { return deals[own].hands[seat]; };
                if (deals[own].importance != 0) game.score(hands, hero, all_in, scores[own]);
            }
            __syncthreads();
            float tile_count = 0, tile_pays = 0, tile_fold = 0;
            for (int deal = 0; deal < tile && own < CLASSES; ++deal) {
                const float importance = deals[deal].importance;
                if (importance == 0) continue;
                const ComboGroups groups(classes, deals[deal].board, deals[deal].live, own);
                tile_count += groups.live() * importance;
                tile_pays += groups.all_in(scores[deal]) * importance;
                tile_fold += groups.live() * scores[deal].fold * importance;
            }
            count += tile_count;
            pays += tile_pays;
            fold += tile_fold;
            __syncthreads();
        }
        if (own < CLASSES) {
            double* cell = sums + i64(item) * 3 * CLASSES + own;
            cell[COUNT * CLASSES] = count;
            cell[ALL_IN_SUM * CLASSES] = pays;
            cell[FOLD_SUM * CLASSES] = fold;
        }
    }
}
