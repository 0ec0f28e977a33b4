#include "decimals.hpp"
#include "interpreter.hpp"
#include "stores.hpp"
#include "totals.hpp"

namespace safe_numbers::builtin {

using decimal_operation = decimal_kernel<Op::decimal>;
using decimal_scale = decimal_kernel<Op::scale>;
using decimal_from_float = decimal_kernel<Op::float_to_decimal>;
using decimal_as_float = decimal_kernel<Op::decimal_to_float>;

SAFE_NUMBERS_KERNEL(interpret, program, first, last, phase, first_row, kept, failed);
SAFE_NUMBERS_KERNEL(decimal_operation, program, at);
SAFE_NUMBERS_KERNEL(decimal_scale, program, at);
SAFE_NUMBERS_KERNEL(decimal_from_float, program, at);
SAFE_NUMBERS_KERNEL(decimal_as_float, program, at);
SAFE_NUMBERS_KERNEL(widen_kept, kept, counts);
SAFE_NUMBERS_KERNEL(store_rows, program, at, kept, places, values, valid);
SAFE_NUMBERS_KERNEL(pack_bits, bytes, skipped, bitmap);
SAFE_NUMBERS_KERNEL(pack_key, program, value, rows, word, shift, null_word, null_shift, words);
SAFE_NUMBERS_KERNEL(find_groups, kept, words, words_in_key, seed, table, leaders, numbers, keys,
                    groups);
SAFE_NUMBERS_KERNEL(find_float_digits, program, at, kept, range);
SAFE_NUMBERS_KERNEL(add_to_totals, program, at, kind, second_pass, kept, leaders, numbers, copies,
                    width, words, skipped_digits, totals);

}  // namespace safe_numbers::builtin
