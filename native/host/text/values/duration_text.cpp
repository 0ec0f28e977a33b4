// The grammar of durations: ISO text such as P1DT2H, and PostgreSQL's, such as 1 day 02:00:00.
#include <array>
#include <span>

#include "time_text.hpp"

namespace safe_sycl::host::values {
namespace {

struct Unit {
  std::string_view name;
  // It is 0 for months and years, whose length varies.
  std::int64_t seconds;
};

constexpr std::int64_t week = 7 * seconds_in_day;
constexpr std::array<Unit, 4> iso_date{{{"y", 0}, {"m", 0}, {"w", week}, {"d", seconds_in_day}}};
constexpr std::array<Unit, 3> iso_clock{{{"h", 3600}, {"m", 60}, {"s", 1}}};
// A name comes before any that it starts with.
constexpr std::array<Unit, 10> words{{{"year", 0},
                                      {"month", 0},
                                      {"mon", 0},
                                      {"week", week},
                                      {"day", seconds_in_day},
                                      {"hour", 3600},
                                      {"minute", 60},
                                      {"min", 60},
                                      {"second", 1},
                                      {"sec", 1}}};

// One part of a duration, before its unit.
struct Amount {
  int sign = 0;
  __int128_t whole = 0;
  bool has_fraction = false;
  Fraction fraction;
};

// Twenty digits of weeks, in quarters of a nanosecond, leave room in 128 bits for every part.
bool take_amount(Cursor& in, Amount& amount) {
  amount.sign = in.take_sign();
  if (!in.take_number(1, 20, amount.whole)) return false;
  amount.has_fraction = take_fraction(in, amount.fraction);
  return true;
}

class Sum {
 public:
  void add(const Amount& amount, std::int64_t seconds) {
    const __int128_t size =
        amount.whole * seconds * nanoseconds_in_second * 4 + amount.fraction.quarters();
    quarters_ += amount.sign < 0 ? -size : size;
    is_exact_ = is_exact_ && (seconds != 0 || amount.whole == 0);
  }

  // Takes the amount's unit, and leaves in `units` only the smaller ones, which may still follow.
  bool add_with_unit(const Amount& amount, Cursor& in, std::span<const Unit>& units) {
    while (!units.empty()) {
      const Unit& unit = units.front();
      units = units.subspan(1);
      if (!in.take_word(unit.name)) continue;
      add(amount, unit.seconds);
      return !amount.has_fraction || unit.seconds == 1;
    }
    return false;
  }

  Verdict give(bool negated, __int128_t& quarters) const {
    quarters = negated ? -quarters_ : quarters_;
    return is_exact_ ? Verdict::value : Verdict::inexact_duration;
  }

 private:
  __int128_t quarters_ = 0;
  bool is_exact_ = true;
};

// Reads what follows the P. Each part may have a sign of its own, as PostgreSQL gives them.
bool read_iso(Cursor in, Sum& sum) {
  std::span<const Unit> units = iso_date;
  bool in_clock = false;
  do {
    if (!in_clock && in.take_word("t")) {
      in_clock = true;
      units = iso_clock;
    }
    Amount amount;
    if (!take_amount(in, amount) || !sum.add_with_unit(amount, in, units)) return false;
  } while (!in.at_end());
  return true;
}

// Reads the :MM:SS that follows the hours. Seconds must be there, as 1:30 could mean two things.
bool read_clock(Cursor in, Amount hours, Sum& sum) {
  int minutes = 0;
  int seconds = 0;
  if (hours.has_fraction || !in.take_number(2, 2, minutes) || !in.take(':') ||
      !in.take_number(2, 2, seconds) || minutes > 59 || seconds > 59) {
    return false;
  }
  take_fraction(in, hours.fraction);
  hours.whole = hours.whole * 3600 + minutes * 60 + seconds;
  sum.add(hours, 1);
  return in.at_end();
}

bool read_words(Cursor in, Sum& sum) {
  std::span<const Unit> units = words;
  bool follows_minus = false;
  do {
    Amount amount;
    // A part with no sign after a negative one might be meant as either.
    if (!take_amount(in, amount) || (follows_minus && amount.sign == 0)) return false;
    follows_minus = amount.sign < 0;
    if (in.take(':')) return read_clock(in, amount, sum);
    in.take_spaces();
    if (!sum.add_with_unit(amount, in, units)) return false;
    in.take_word("s");
  } while (in.take_spaces());
  return in.at_end();
}

}  // namespace

Verdict read_duration(std::string_view text, __int128_t& quarters) {
  Sum sum;
  Cursor in(text);
  const bool negated = in.take_sign() < 0;
  if (in.take_word("p"))
    return read_iso(in, sum) ? sum.give(negated, quarters) : Verdict::malformed;
  // A comma is a point only in ISO text. In '1,500 seconds' it could also be a separator.
  const bool is_read = text.find(',') == std::string_view::npos && read_words(Cursor(text), sum);
  return is_read ? sum.give(false, quarters) : Verdict::malformed;
}

}  // namespace safe_sycl::host::values
