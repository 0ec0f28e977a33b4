#include "times.hpp"

#include <algorithm>
#include <array>

namespace safe_sycl::host::values {
namespace {

constexpr std::array<int, 13> days_before_month{0,   31,  59,  90,  120, 151, 181,
                                                212, 243, 273, 304, 334, 365};

// Fails for a date that does not exist. std::chrono will not do, as its years end at 32767.
bool days_from_1970(const WrittenTime& time, std::int64_t& days) {
  if (time.month < 1 || time.month > 12 || time.day < 1) return false;
  // The calendar repeats after 400 years, so adding such cycles makes every year positive.
  constexpr std::int64_t cycles = 3'000'000'000;
  constexpr std::int64_t days_before_1970 = cycles * 146'097 + 719'162;
  const auto year = static_cast<std::uint64_t>(time.year + cycles * 400);
  const int leap_day = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) ? 1 : 0;
  const auto month = static_cast<std::size_t>(time.month);
  const int start = days_before_month[month - 1] + (month > 2 ? leap_day : 0);
  const int end = days_before_month[month] + (month >= 2 ? leap_day : 0);
  const std::uint64_t past = year - 1;
  days = static_cast<std::int64_t>(past * 365 + past / 4 - past / 100 + past / 400) -
         days_before_1970 + start + time.day - 1;
  return time.day <= end - start;
}

// Finds how far the zone's clocks are ahead when they show `clock`. For the start of a day, that is
// the first instant of the day, also where midnight is skipped or comes twice.
Verdict offset_at(const Zone& zone, __int128_t clock, bool starts_day, std::int64_t& offset) {
  offset = zone.first_offset;
  if (zone.transitions.empty()) return Verdict::value;
  if (clock >= zone.cycle_start + zone.cycle_length) {
    clock = zone.cycle_start + (clock - zone.cycle_start) % zone.cycle_length;
  }
  const auto time = static_cast<std::int64_t>(std::max(clock, -(__int128_t{1} << 62)));
  // Around a transition, the clocks skip or repeat the times between its two offsets.
  const auto has_begun = [time](const Zone::Transition& change) {
    return change.at + std::min(change.before, change.after) <= time;
  };
  const auto next = std::ranges::partition_point(zone.transitions, has_begun);
  if (next == zone.transitions.begin()) return Verdict::value;
  const auto& [at, before, after] = *(next - 1);
  offset = after;
  if (time >= at + std::max(before, after)) return Verdict::value;
  if (before > after) {
    offset = before;
    return starts_day ? Verdict::value : Verdict::repeated_time;
  }
  offset = time - at;
  return starts_day && at + after < time + seconds_in_day ? Verdict::value : Verdict::skipped_time;
}

Verdict write_count(__int128_t count, const Target& target, std::byte* out) {
  return write_units(count < 0, static_cast<__uint128_t>(count < 0 ? -count : count), target, out);
}

// Eight characters, of which a pattern such as "00:00:00" says which are digits and what the rest
// are.
class Fields {
 public:
  Fields(const char* text, const char* pattern)
      : word_(word_at<std::uint64_t>(text) ^ word_at<std::uint64_t>(pattern)) {
    // Adding this sets the top bit of a byte that is no digit, or is not the pattern's character.
    std::uint64_t room = 0;
    for (int i = 0; i < 8; ++i) room |= std::uint64_t{pattern[i] == '0' ? 0x76U : 0x7fU} << i * 8;
    matches_ = (((word_ + room) | word_) & in_each_byte(0x80)) == 0;
  }

  [[nodiscard]] bool match() const { return matches_; }
  [[nodiscard]] int pair_at(int at) const {
    return static_cast<int>(((word_ * 10 + (word_ >> 8)) >> at * 8) & 0xff);
  }

 private:
  std::uint64_t word_;
  bool matches_;
};

bool read_plain_time(std::string_view text, WrittenTime& time) {
  if (text.size() < 10 || text.size() > 40) return false;
  const Fields year(&text.front(), "0000-00-");
  const Fields date(&text[2], "00-00-00");
  time.year = year.pair_at(0) * 100 + year.pair_at(2);
  time.month = date.pair_at(3);
  time.day = date.pair_at(6);
  if (!year.match() || !date.match()) return false;
  if (text.size() == 10) return true;

  if (text.size() < 19 || (text[10] != 'T' && text[10] != ' ')) return false;
  const Fields clock(&text[11], "00:00:00");
  time.has_clock = true;
  time.hour = clock.pair_at(0);
  time.minute = clock.pair_at(3);
  time.second = clock.pair_at(6);
  Cursor in(text.substr(19));
  take_fraction(in, time.fraction);
  return clock.match() && take_offset(in, time) && in.at_end();
}

}  // namespace

[[gnu::noinline]] Verdict write_quarters(__int128_t quarters, const Target& target,
                                         std::byte* out) {
  const auto size = static_cast<__uint128_t>(quarters < 0 ? -quarters : quarters);
  const auto half = static_cast<std::uint64_t>(target.unit) * 2;
  const __uint128_t count = size / (half * 2);
  const __uint128_t rest = size - count * half * 2;
  const Lost lost = rest == 0      ? Lost::nothing
                    : rest < half  ? Lost::below_half
                    : rest == half ? Lost::half
                                   : Lost::above_half;
  return write_rounded(quarters < 0, count, lost, target, out);
}

Verdict write_time(const WrittenTime& time, const Target& target, const Zone& zone,
                   std::byte* out) {
  std::int64_t days = 0;
  if (!days_from_1970(time, days) || time.hour > 23 || time.minute > 59 || time.second > 59) {
    return Verdict::no_such_time;
  }
  const bool is_date = target.meaning == Meaning::date;
  if (is_date && !time.has_clock) return write_count(days, target, out);

  __int128_t seconds =
      __int128_t{days} * seconds_in_day + (time.hour * 3600 + time.minute * 60 + time.second);
  if (!is_date) {
    std::int64_t offset = time.offset.value_or(0);
    if (!time.offset) {
      const Verdict verdict = offset_at(zone, seconds, !time.has_clock, offset);
      if (verdict != Verdict::value) return verdict;
    }
    seconds -= offset;
    // Most times need no rounding, and so no division of 128 bits.
    const auto unit = static_cast<std::uint32_t>(target.unit);
    const auto [nanoseconds, lost] = time.fraction;
    const std::uint32_t units = nanoseconds == 0 ? 0 : nanoseconds / unit;
    if (lost == Lost::nothing && units * unit == nanoseconds) {
      return write_count(seconds * target.units_in_second + units, target, out);
    }
  }
  const __int128_t quarters = seconds * nanoseconds_in_second * 4 + time.fraction.quarters();
  return write_quarters(quarters, target, out);
}

[[gnu::flatten]] bool write_plain_time(std::string_view text, const Target& target,
                                       const Zone& zone, std::byte* out) {
  WrittenTime time;
  return read_plain_time(text, time) && write_time(time, target, zone, out) == Verdict::value;
}

}  // namespace safe_sycl::host::values
