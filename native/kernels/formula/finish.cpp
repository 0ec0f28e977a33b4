#include "finish.hpp"

namespace safe_numbers::builtin {

SAFE_NUMBERS_KERNEL(order_key, type, word, shift, null_word, null_shift, words, keys, seed, ranks,
                    ordered);
SAFE_NUMBERS_KERNEL(finish_key, type, word, shift, null_word, null_shift, words, ordered, order,
                    values, states);
SAFE_SYCL_FINISH_KERNEL(finish_count, RowCount);
SAFE_SYCL_FINISH_KERNEL(finish_integer_sum, PlainSum);
SAFE_SYCL_FINISH_KERNEL(finish_integer_total, IntegerSum);
SAFE_SYCL_FINISH_KERNEL(finish_integer_dot, IntegerDot);
SAFE_SYCL_FINISH_KERNEL(finish_float_total, FloatSum);
SAFE_SYCL_FINISH_KERNEL(finish_extreme, AnyExtreme);
SAFE_SYCL_FINISH_KERNEL(finish_end, AnyEnd);

}  // namespace safe_numbers::builtin
