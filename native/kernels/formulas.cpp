#include "decimals.hpp"
#include "interpreter.hpp"
#include "stores.hpp"
#include "totals.hpp"

namespace safe_numbers::builtin {

using decimal_operation = decimal_step<Op::decimal>;
using decimal_scale = decimal_step<Op::scale>;
using decimal_from_float = decimal_step<Op::float_to_decimal>;
using decimal_as_float = decimal_step<Op::decimal_to_float>;
using add_to_totals = add_rows<add_exactly>;
using add_to_groups_f64 = add_rows<add_compensated>;

SAFE_NUMBERS_KERNEL(interpret, slots, first, last, stage, first_row, kept, failed);
SAFE_NUMBERS_KERNEL(decimal_operation, slots, at);
SAFE_NUMBERS_KERNEL(decimal_scale, slots, at);
SAFE_NUMBERS_KERNEL(decimal_from_float, slots, at);
SAFE_NUMBERS_KERNEL(decimal_as_float, slots, at);
SAFE_NUMBERS_KERNEL(widen_kept, kept, counts);
SAFE_NUMBERS_KERNEL(store_rows, slots, at, kept, places, values, valid);
SAFE_NUMBERS_KERNEL(pack_bits, bytes, skipped, bitmap);
SAFE_NUMBERS_KERNEL(pack_key, slots, value, rows, word, shift, null_word, null_shift, words);
SAFE_NUMBERS_KERNEL(find_groups, kept, words, words_in_key, seed, table, leaders, numbers, keys,
                    groups);
SAFE_NUMBERS_KERNEL(add_to_totals, slots, at, kind, second_pass, kept, leaders, numbers, copies,
                    width, totals);
SAFE_NUMBERS_KERNEL(add_to_groups_f64, slots, at, kind, second_pass, kept, leaders, numbers, copies,
                    width, totals);

}  // namespace safe_numbers::builtin
