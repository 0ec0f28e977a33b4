#include "numbers.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "../../../platform/system.hpp"
#include "cursor.hpp"

namespace safe_sycl::host::values {
namespace {

bool rounds_away(safe_numbers::rounding rounding, bool negative, bool is_odd, Lost lost) {
  switch (rounding) {
    case safe_numbers::rounding::toward_zero:
      return false;
    case safe_numbers::rounding::floor:
      return negative;
    case safe_numbers::rounding::ceiling:
      return !negative;
    case safe_numbers::rounding::half_away_from_zero:
      return lost >= Lost::half;
    case safe_numbers::rounding::half_to_even:
      return lost == Lost::half ? is_odd : lost > Lost::half;
    case safe_numbers::rounding::away_from_zero:
      return true;
    case safe_numbers::rounding::half_toward_zero:
      return lost > Lost::half;
  }
  return false;
}

Verdict write_exact(const Numeral& numeral, const Target& target, std::byte* out) {
  const std::string_view digits = numeral.digits();
  // This many digits lie before the point of the unscaled value, with zeros added if need be.
  const int whole = static_cast<int>(digits.size()) + numeral.exponent + target.scale;
  const auto kept = static_cast<std::size_t>(std::max(whole, 0));
  Lost lost = Lost::nothing;
  if (kept < digits.size()) lost = whole < 0 ? Lost::below_half : lost_with(digits.substr(kept));
  if (lost != Lost::nothing && !target.rounding) return Verdict::too_fine;

  __uint128_t size = 0;
  constexpr __uint128_t most = ~__uint128_t{0};
  for (std::size_t i = 0; i < kept; ++i) {
    const auto digit = static_cast<unsigned>(i < digits.size() ? digits[i] - '0' : 0);
    if (i >= 38 && (size > most / 10 || size * 10 > most - digit)) {
      return numeral.negative ? Verdict::below_minimum : Verdict::above_maximum;
    }
    size = size * 10 + digit;
  }
  return write_rounded(numeral.negative, size, lost, target, out);
}

// The text has no point, which the C library would read by the process's locale.
template <class Float>
Verdict write_float(Numeral& numeral, const Target& target, std::byte* out) {
  Float size = 0;
  if (numeral.count != 0) {
    char* const end = &numeral.room[numeral.count];
    *end = 'e';
    *std::to_chars(end + 1, &numeral.room.back(), numeral.exponent).ptr = '\0';
    if constexpr (sizeof(Float) == 4) {
      size = platform::nearest_f32(numeral.room.data());
    } else {
      size = platform::nearest_f64(numeral.room.data());
    }
    if (std::isinf(size)) return Verdict::becomes_infinite;
    if (size == 0 && !target.rounding) return Verdict::becomes_zero;
  }
  const Float value = numeral.negative ? -size : size;
  std::memcpy(out, &value, sizeof value);
  return Verdict::value;
}

}  // namespace

Lost lost_with(std::string_view digits) {
  const std::size_t last = digits.find_last_not_of('0');
  if (last == std::string_view::npos) return Lost::nothing;
  if (digits.front() < '5') return Lost::below_half;
  return digits.front() == '5' && last == 0 ? Lost::half : Lost::above_half;
}

Verdict write_rounded(bool negative, __uint128_t size, Lost lost, const Target& target,
                      std::byte* out) {
  if (lost != Lost::nothing) {
    if (!target.rounding) return Verdict::too_fine;
    if (rounds_away(*target.rounding, negative, (size & 1) != 0, lost)) {
      ++size;
      if (size == 0) return negative ? Verdict::below_minimum : Verdict::above_maximum;
    }
  }
  return write_units(negative, size, target, out);
}

Verdict write_numeral(Numeral& numeral, const Target& target, std::byte* out) {
  if (target.meaning != Meaning::floating) return write_exact(numeral, target, out);
  if (numeral.count <= sure_digits && numeral.exponent <= 0 && numeral.exponent >= -22) {
    const auto digits = value_of<std::uint64_t>(numeral.digits());
    if (write_plain_float({numeral.negative, digits, -numeral.exponent}, target, out)) {
      return Verdict::value;
    }
  }
  return target.width == 4 ? write_float<float>(numeral, target, out)
                           : write_float<double>(numeral, target, out);
}

bool is_exactly(const std::byte* written, std::size_t width, std::string_view digits) {
  float narrow = 0;
  double wide = 0;
  std::memcpy(width == 4 ? static_cast<void*>(&narrow) : &wide, written, width);
  std::array<char, 320> room{};
  const auto printed = std::to_chars(room.data(), &room.back(), width == 4 ? double{narrow} : wide,
                                     std::chars_format::fixed, 0);
  return std::string_view(room.data(), printed.ptr) == digits;
}

}  // namespace safe_sycl::host::values
