#include "pasting.hpp"

namespace safe_numbers::builtin {

using pasted_pass = pass<gap_for_steps>;

SAFE_SYCL_PASS_KERNEL(pasted_pass);
SAFE_NUMBERS_KERNEL(decimal_from_float, a, type, shift, mode, digits, result, marks);
SAFE_NUMBERS_KERNEL(decimal_as_float, a, type, shift, result);
SAFE_NUMBERS_KERNEL(pack_bits, bytes, skipped, bitmap);

}  // namespace safe_numbers::builtin
