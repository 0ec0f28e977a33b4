#include "index.hpp"
#include "sort.hpp"

namespace safe_numbers::builtin {

using enter_in_table_64 = enter_in_table<false>;
using enter_in_table_128 = enter_in_table<true>;

SAFE_NUMBERS_KERNEL(measure_key, values, type, reach);
SAFE_NUMBERS_KERNEL(pack_key, values, type, validity, first_bit, descending, origin, place,
                    null_place, words, packed);
SAFE_NUMBERS_KERNEL(merge_runs, keys, words, count, run, ways, new_run, order, leads, new_order,
                    new_leads);
SAFE_NUMBERS_KERNEL(rank_rows, keys, words, bits, order, ranks);
SAFE_NUMBERS_KERNEL(enter_keys, keys, words, seed, slots);
SAFE_NUMBERS_KERNEL(number_keys, packed, words, slots, keys, seed, capacity, known, report, numbers,
                    first_rows);
SAFE_NUMBERS_KERNEL(mark_first_rows, first_rows, positions, first_position, firsts, counts);
SAFE_NUMBERS_KERNEL(renumber_keys, first_rows, counts, numbers);
SAFE_NUMBERS_KERNEL(enter_in_table_64, first_rows, counts, values, type, zero, groups, table);
SAFE_NUMBERS_KERNEL(enter_in_table_128, first_rows, counts, values, type, zero, groups, table);

}  // namespace safe_numbers::builtin
