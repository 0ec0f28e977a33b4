#include "one_pass.hpp"

namespace safe_numbers::builtin {

SAFE_NUMBERS_KERNEL(one_pass_formula, rows, code, groups, copies, totals, saved, table);
SAFE_NUMBERS_KERNEL(sample_columns, items, columns, interval, ranges);

}  // namespace safe_numbers::builtin
