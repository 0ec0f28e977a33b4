#include "value_reader.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>

#include "values/numbers.hpp"
#include "values/tidy.hpp"
#include "values/times.hpp"

namespace safe_sycl::host {
namespace {

using namespace values;

constexpr double most_safe_integer = 9007199254740991.0;

// Whether a number in the column counts whole units. A duration may be given as such a count.
bool is_exact(const Target& target) {
  return target.meaning == Meaning::integer || target.meaning == Meaning::decimal ||
         target.meaning == Meaning::duration;
}

bool is_instant(const Target& target) {
  return target.meaning == Meaning::date || target.meaning == Meaning::timestamp;
}

bool read_plain_groups(std::string_view text, const Description& description, std::byte* out) {
  const Target& target = description.target;
  PlainNumeral numeral;
  if (!read_grouped_numeral(text, description.notation, description.written_separator, numeral)) {
    return false;
  }
  if (is_exact(target)) return write_plain_units(numeral, target, out);
  return target.meaning == Meaning::floating && write_plain_float(numeral, target, out);
}

Verdict write_condition(bool is_true, std::byte* out) {
  *out = static_cast<std::byte>(is_true);
  return Verdict::value;
}

[[gnu::noinline]] Verdict read_condition(std::string_view text, std::byte* out) {
  // Each word for false is followed by its word for true.
  constexpr std::array<std::string_view, 12> words{"f",  "t",   "false", "true", "0",   "1",
                                                   "no", "yes", "n",     "y",    "off", "on"};
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (text.size() == words[i].size() && Cursor(text).take_word(words[i])) {
      return write_condition(i % 2 == 1, out);
    }
  }
  return Verdict::malformed;
}

// Whether doubles of this size lie further apart than the unit of this scale.
bool is_sparse(double size, int scale) {
  const double gap = std::nextafter(size, INFINITY) - size;
  return gap * static_cast<double>(powers_of_ten[static_cast<std::size_t>(scale)]) > 1;
}

// Writes a double that is the nearest to a count of units with few digits, and so prints as that.
bool write_short_double(double number, const Target& target, std::byte* out) {
  if (target.scale >= std::ssize(double_powers)) return false;
  const double power = double_powers[static_cast<std::size_t>(target.scale)];
  const double size = std::abs(number);
  if (!(size * power < double_powers[sure_digits])) return false;
  // NOLINTNEXTLINE(bugprone-incorrect-roundings): a wrong guess fails the check that follows.
  const auto units = static_cast<std::int64_t>(size * power + 0.5);
  return static_cast<double>(units) / power == size &&
         write_units(number < 0, static_cast<std::uint64_t>(units), target, out) == Verdict::value;
}

Verdict cleared_unless_value(Verdict verdict, std::size_t width, std::byte* out) {
  if (verdict != Verdict::value) write_bits(0, width, out);
  return verdict;
}

}  // namespace

bool ValueReader::means_null(std::string_view text) const {
  return std::ranges::find(description_.nulls, text) != description_.nulls.end();
}

[[gnu::always_inline]] inline Verdict ValueReader::read_text(std::string_view text,
                                                             std::byte* out) const {
  // The texts for null come first, because they may look like values, as -999 does.
  if (!description_.nulls.empty() && means_null(without_ascii_spaces(text))) {
    return cleared_unless_value(Verdict::null, width(), out);
  }
  if (read_plain(text, description_.notation.point, out)) return Verdict::value;
  return cleared_unless_value(read_any(text, false, out), width(), out);
}

Verdict ValueReader::read(std::string_view text, std::byte* out) const {
  return read_text(text, out);
}

void ValueReader::read(const Texts& texts, const Form* forms, const std::int64_t* words,
                       Verdict* verdicts, std::byte* out) const {
  for (std::size_t i = 0; i < texts.size(); ++i, out += width()) {
    const Form form = forms[i];
    if (form == Form::text) {
      verdicts[i] = read_text(texts[i], out);
    } else if (form == Form::number && read_plain_double(std::bit_cast<double>(words[i]), out)) {
      verdicts[i] = Verdict::value;
    } else {
      verdicts[i] = cleared_unless_value(read_other(form, texts[i], words[i], out), width(), out);
    }
  }
}

// The quick way for plain numerals and ISO times. What it fails to read is left to `read_any`.
[[gnu::always_inline]] inline bool ValueReader::read_plain(std::string_view text, char point,
                                                           std::byte* out) const {
  const Target& target = description_.target;
  PlainNumeral numeral{};
  if (is_exact(target)) {
    return read_plain_numeral(text, point, numeral) && write_plain_units(numeral, target, out);
  }
  if (target.meaning == Meaning::floating) {
    return read_plain_numeral(text, point, numeral) && write_plain_float(numeral, target, out);
  }
  if (is_instant(target)) return write_plain_time(text, target, description_.zone, out);
  return target.meaning == Meaning::condition && read_condition(text, out) == Verdict::value;
}

[[gnu::always_inline]] inline bool ValueReader::read_plain_double(double number,
                                                                  std::byte* out) const {
  const Target& target = description_.target;
  if (is_exact(target)) return write_short_double(number, target, out);
  return target.meaning == Meaning::floating && write_nearest(number, target.width, out);
}

[[gnu::noinline]] Verdict ValueReader::read_any(std::string_view text, bool is_printed,
                                                std::byte* out) const {
  const Target& target = description_.target;
  if (!is_printed && read_plain_groups(text, description_, out)) return Verdict::value;
  TidyRoom room;
  const Verdict tidied = tidy(text, description_.aliases, room);
  if (tidied != Verdict::value) return tidied;
  switch (target.meaning) {
    case Meaning::integer:
    case Meaning::decimal:
    case Meaning::floating:
      return read_numeral(text, is_printed, out);
    case Meaning::condition:
      return read_condition(text, out);
    case Meaning::date:
    case Meaning::timestamp: {
      WrittenTime time;
      const Verdict verdict = read_time(text, description_.calendar, time);
      return verdict == Verdict::value ? write_time(time, target, description_.zone, out) : verdict;
    }
    case Meaning::duration: {
      __int128_t quarters = 0;
      const Verdict verdict = read_duration(text, quarters);
      // A number alone counts the duration's units.
      if (verdict == Verdict::malformed) return read_numeral(text, is_printed, out);
      return verdict == Verdict::value ? write_quarters(quarters, target, out) : verdict;
    }
    case Meaning::string:
      return Verdict::wrong_kind;
  }
  return Verdict::wrong_kind;
}

Verdict ValueReader::read_numeral(std::string_view text, bool is_printed, std::byte* out) const {
  const Description& own = description_;
  Numeral numeral;
  Verdict verdict = is_printed ? values::read_numeral(text, {}, {}, numeral)
                               : values::read_numeral(text, own.notation, own.currency, numeral);
  if (verdict == Verdict::misplaced_separator && own.money_notation && !is_printed) {
    verdict = values::read_numeral(text, *own.money_notation, own.currency, numeral);
  }
  return verdict == Verdict::value ? write_numeral(numeral, own.target, out) : verdict;
}

[[gnu::noinline]] Verdict ValueReader::read_other(Form form, std::string_view text,
                                                  std::int64_t word, std::byte* out) const {
  const Target& target = description_.target;
  const bool is_condition = target.meaning == Meaning::condition;
  const bool takes_numbers = !is_instant(target) && target.meaning != Meaning::string;
  const auto number = std::bit_cast<double>(word);
  switch (form) {
    case Form::printed:
      return read_printed(text, out);
    case Form::printed_bigint:
      return takes_numbers ? read_bigint(text, out) : Verdict::wrong_kind;
    case Form::number:
      return takes_numbers ? read_double(number, out) : Verdict::wrong_kind;
    case Form::bigint: {
      if (!takes_numbers) return Verdict::wrong_kind;
      const auto bits = static_cast<std::uint64_t>(word);
      if (is_exact(target) &&
          write_plain_units({word < 0, word < 0 ? -bits : bits, 0}, target, out)) {
        return Verdict::value;
      }
      std::array<char, 20> room{};
      return read_bigint({room.data(), std::to_chars(room.data(), room.data() + 20, word).ptr},
                         out);
    }
    case Form::instant:
      if (!is_instant(target) || !(std::abs(number) <= most_safe_integer))
        return Verdict::wrong_kind;
      return write_quarters(__int128_t{static_cast<std::int64_t>(number)} * 4'000'000, target, out);
    case Form::condition:
      return is_condition ? write_condition(number != 0, out) : Verdict::wrong_kind;
    case Form::missing:
      return Verdict::null;
    case Form::too_long:
      return Verdict::too_long;
    case Form::text:
    case Form::other:
      return Verdict::wrong_kind;
  }
  return Verdict::wrong_kind;
}

Verdict ValueReader::read_printed(std::string_view text, std::byte* out) const {
  return read_plain(text, '.', out) ? Verdict::value : read_any(text, true, out);
}

// A double is the decimal that it prints as, unless it may have been rounded on its way here.
Verdict ValueReader::read_double(double number, std::byte* out) const {
  const Target& target = description_.target;
  if (target.meaning == Meaning::condition) {
    return number == 0 || number == 1 ? write_condition(number == 1, out) : Verdict::malformed;
  }
  std::array<char, 32> room{};
  const auto printed =
      std::to_chars(room.data(), &room.back(), number, std::chars_format::scientific);
  Numeral numeral;
  Verdict verdict = values::read_numeral({room.data(), printed.ptr}, {}, {}, numeral);
  if (verdict == Verdict::value) verdict = write_numeral(numeral, target, out);
  if (verdict != Verdict::value || target.meaning == Meaning::floating) return verdict;
  if (std::abs(number) > most_safe_integer) return Verdict::unsafe_number;
  const bool is_unsure =
      numeral.count > sure_digits && !target.rounding && is_sparse(std::abs(number), target.scale);
  return is_unsure ? Verdict::unsure_number : Verdict::value;
}

// A bigint is exact, so a float takes it only unchanged, unless there is a rounding.
Verdict ValueReader::read_bigint(std::string_view digits, std::byte* out) const {
  const Target& target = description_.target;
  const Verdict verdict = read_printed(digits, out);
  const bool must_be_exact = target.meaning == Meaning::floating && !target.rounding;
  if (verdict != Verdict::value || !must_be_exact) return verdict;
  return is_exactly(out, width(), digits) ? Verdict::value : Verdict::becomes_other;
}

}  // namespace safe_sycl::host
