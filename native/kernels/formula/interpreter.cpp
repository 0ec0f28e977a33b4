#include "interpreter.hpp"

namespace safe_numbers::builtin {

using interpret_everyday = pass<interpreter<Interpreter::everyday>>;
using interpret_more = pass<interpreter<Interpreter::without_f64>>;
using interpret_f64 = pass<interpreter<Interpreter::whole>>;

SAFE_SYCL_PASS_KERNEL(interpret_everyday);
SAFE_SYCL_PASS_KERNEL(interpret_more);
SAFE_SYCL_PASS_KERNEL(interpret_f64);

}  // namespace safe_numbers::builtin
