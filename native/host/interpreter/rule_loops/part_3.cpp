#include "part.hpp"

namespace safe_sycl::host {
template const RuleLoops* loops_in_part<3>(Rule rule, Type type);
}  // namespace safe_sycl::host
