#include "interpreter.hpp"

namespace safe_numbers::builtin {

using interpret_everyday = pass<interpreter<Interpreter::everyday>>;
using interpret_without_f64 = pass<interpreter<Interpreter::without_f64>>;
using interpret_whole = pass<interpreter<Interpreter::whole>>;

SAFE_SYCL_PASS_KERNEL(interpret_everyday);
SAFE_SYCL_PASS_KERNEL(interpret_without_f64);
SAFE_SYCL_PASS_KERNEL(interpret_whole);

}  // namespace safe_numbers::builtin
