// What <functional> needs of the safe types. Only std::hash is special: std::plus, std::less and
// their kin use the operators.
#pragma once

#include <safe_numbers/hash.hpp>
