#include "fused.hpp"

namespace safe_numbers::builtin {

SAFE_NUMBERS_KERNEL(fused_formula, rows, code, groups, copies, totals, saved, table);
SAFE_NUMBERS_KERNEL(sample_columns, items, columns, step, ranges);

}  // namespace safe_numbers::builtin
