// Every rule. rules/rule.hpp says what a rule is.
#pragma once

#include <safe_numbers/detail/rules/arithmetic.hpp>
#include <safe_numbers/detail/rules/bits.hpp>
#include <safe_numbers/detail/rules/bitwise.hpp>
#include <safe_numbers/detail/rules/bounded.hpp>
#include <safe_numbers/detail/rules/classify.hpp>
#include <safe_numbers/detail/rules/convert.hpp>
#include <safe_numbers/detail/rules/convert_bounded.hpp>
#include <safe_numbers/detail/rules/math.hpp>
#include <safe_numbers/detail/rules/multiples.hpp>
#include <safe_numbers/detail/rules/powers.hpp>
#include <safe_numbers/detail/rules/unary.hpp>
#include <safe_numbers/detail/rules/widening.hpp>
