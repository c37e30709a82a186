// Every runout for known hands: a warp for each player of each job, and a river card in each lane.
//
// The warp steps through the other cards together, so their ranks are looked up once for all its
// rivers. The tally stays in registers. The latency of the value look-ups in L2 should limit it.
#include "cards.cuh"

STEP u64 lowest_cards(u64 deck, int wanted) {
    u64 rest = deck;
    for (int taken = 0; taken < wanted; ++taken) rest &= rest - 1;
    return deck ^ rest;
}

// The next mask above `subset` with as many cards, all in the deck; past the last, 0.
STEP u64 next_subset(u64 subset, u64 deck) {
    const u64 moved = ((subset | ~deck) + (subset & (0 - subset))) & deck;
    return moved ? moved | lowest_cards(deck, __popcll(subset) - __popcll(moved)) : 0;
}

STEP void show_down(const HandLookups& look, const short* hands, int players, int player,
                    const Board& board, Tally& tally) {
    Showdown showdown{hand_value(look, board, hands[player])};
    for (int seat = 0; seat < players; ++seat)
        if (seat != player) showdown.meet(hand_value(look, board, hands[seat]));
    tally.add_pots(showdown, 1);
    tally.add_category(look.category_floor, showdown.own, 1);
}

extern "C" __global__ void __launch_bounds__(128, 4)
    runouts(const u8* __restrict__ hand_lookups, const short* __restrict__ all_hands,
            const u64* __restrict__ boards, const u64* __restrict__ dead, int items, int players,
            i64* __restrict__ tallies) {
    const HandLookups& look = tables_at<HandLookups>(hand_lookups);
    const int lane = threadIdx.x % 32, warps = gridDim.x * blockDim.x / 32;
    for (int task = (blockIdx.x * blockDim.x + threadIdx.x) / 32; task < items * players;
         task += warps) {
        const int item = task / players, player = task % players;
        const short* hands = all_hands + item * players;
        const int missing = 5 - __popcll(boards[item]);
        u64 deck = DECK & ~(boards[item] | dead[item]);
        for (int seat = 0; seat < players; ++seat) deck &= ~look.mask[hands[seat]];

        Tally tally;
        if (missing == 0) {
            if (lane == 0)
                show_down(look, hands, players, player, read_board(look, boards[item]), tally);
        } else {
            u64 drawn = lowest_cards(deck, missing - 1);
            do {
                // The river is a runout's lowest card, so that each runout comes once.
                const u64 turn = boards[item] | drawn, rivers = deck & ((drawn & (0 - drawn)) - 1);
                const int state = rank_state(look, turn);
                for (int card = lane; card < 52; card += 32) {
                    if (!(rivers >> card & 1)) continue;
                    const u64 cards = turn | 1ull << card;
                    const Board board{cards, look.add_rank[state][card % 13], flush_suit(cards)};
                    show_down(look, hands, players, player, board, tally);
                }
                drawn = next_subset(drawn, deck);
            } while (drawn);
        }
        tally.add_to(tallies + i64(task) * TALLY);
    }
}
