// The grammar of dates and timestamps: ISO text, PostgreSQL's spelling, and a locale's own.
#include <array>

#include "time_text.hpp"

namespace safe_sycl::host::values {
namespace {

// Takes 2026-03-01 or 2026/03/01. With dashes the year may be longer, and may have a sign.
bool take_year_first(Cursor& in, const Calendar& calendar, WrittenTime& time) {
  const int sign = in.take_sign();
  const std::string_view year = in.take_digits();
  const char separator = in.peek();
  const std::size_t longest = sign == 0 ? 7 : 12;
  const bool dashed = separator == '-' && year.size() >= 4 && year.size() <= longest;
  const bool slashed =
      separator == '/' && sign == 0 && year.size() == 4 && calendar.order != DateOrder::iso_only;
  if (!dashed && !slashed) return false;
  time.year = sign < 0 ? -value_of(year) : value_of(year);
  return in.take(separator) && in.take_number(1, 2, time.month) && in.take(separator) &&
         in.take_number(1, 2, time.day);
}

class TimeGrammar {
 public:
  TimeGrammar(std::string_view text, const Calendar& calendar, WrittenTime& time)
      : in_(text), calendar_(calendar), time_(time) {}

  Verdict read() {
    if (Cursor ahead = in_; take_year_first(ahead, calendar_, time_)) {
      in_ = ahead;
    } else if (!has_locale() || !take_local_date()) {
      return Verdict::malformed;
    }
    if (!take_clock()) return Verdict::malformed;
    in_.take_spaces();
    if (in_.take_word("bc")) {
      exists_ = exists_ && time_.year >= 1;
      time_.year = 1 - time_.year;
    }
    if (!in_.at_end()) return Verdict::malformed;
    return exists_ ? Verdict::value : Verdict::no_such_time;
  }

 private:
  [[nodiscard]] bool has_locale() const { return calendar_.order >= DateOrder::day_first; }

  // Takes the longest word that comes next, if it is one of those from `first` to `last`.
  std::optional<Word> take_word(Word first, Word last) {
    if (in_.at_end() || is_digit(in_.peek())) return {};
    for (const auto& [text, word] : calendar_.words) {
      Cursor ahead = in_;
      if (!ahead.take_word(text)) continue;
      if (word < first || word > last) return {};
      in_ = ahead;
      return word;
    }
    return {};
  }

  // Takes spaces and, with a locale, its stops, commas and little words.
  bool take_gap() {
    bool any = false;
    while (in_.take(' ') || (has_locale() && (in_.take('.') || in_.take(',') ||
                                              take_word(Word::filler, Word::filler)))) {
      any = true;
    }
    return any;
  }

  // Takes three numbers in the locale's order, or a month's name and two numbers in any order. The
  // year must have four digits, so that it is never mistaken for a day, nor its century guessed.
  bool take_local_date() {
    std::array<std::string_view, 3> numbers;
    std::size_t count = 0;
    std::optional<Word> name;
    for (int field = 0; field < 3; ++field) {
      while (field != 0 && (in_.take('/') || in_.take('-') || take_gap())) {
      }
      if (is_digit(in_.peek())) {
        numbers.at(count++) = in_.take_digits();
        continue;
      }
      if (name) return false;
      name = take_word(Word{1}, Word{12});
      if (!name) return false;
    }
    auto [day, month, year] = numbers;
    if (name) {
      year = month;
      month = {};
      if (day.size() == 4) std::swap(day, year);
    } else if (calendar_.order == DateOrder::month_first) {
      std::swap(day, month);
    } else if (calendar_.order == DateOrder::year_first) {
      std::swap(day, year);
    }
    if (year.size() != 4 || month.size() > 2 || day.size() > 2) return false;
    time_.year = value_of(year);
    time_.month = name ? static_cast<int>(*name) : value_of<int>(month);
    time_.day = value_of<int>(day);
    return true;
  }

  std::optional<Word> take_half_of_day() {
    const auto half = take_word(Word::before_noon, Word::after_noon);
    if (half) take_gap();
    return half;
  }

  // Takes the time of day and its offset, if there is one. It fails for one that is broken.
  bool take_clock() {
    take_gap();
    std::optional<Word> half = take_half_of_day();
    const bool is_promised = half || in_.take_word("t");
    if (!is_digit(in_.peek())) return !is_promised;

    time_.has_clock = true;
    if (!in_.take_number(1, 2, time_.hour)) return false;
    const char separator = in_.peek() == ':' ? ':' : calendar_.time_separator;
    const bool has_minutes = in_.take(separator);
    if (has_minutes && !in_.take_number(2, 2, time_.minute)) return false;
    if (has_minutes && in_.take(separator)) {
      if (!in_.take_number(2, 2, time_.second)) return false;
      take_fraction(in_, time_.fraction);
    }
    take_gap();
    if (!half) half = take_half_of_day();
    if (half) {
      exists_ = time_.hour <= 12;
      time_.hour = time_.hour % 12 + (half == Word::after_noon ? 12 : 0);
    }
    if (!half && !has_minutes) return false;
    if (!in_.take_word("utc") && !in_.take_word("gmt")) return take_offset(in_, time_);
    time_.offset = 0;
    return true;
  }

  Cursor in_;
  const Calendar& calendar_;
  WrittenTime& time_;
  bool exists_ = true;
};

}  // namespace

Verdict read_time(std::string_view text, const Calendar& calendar, WrittenTime& time) {
  return TimeGrammar(text, calendar, time).read();
}

}  // namespace safe_sycl::host::values
