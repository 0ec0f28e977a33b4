#include "description.hpp"

#include <bit>

#include "../../../backends/fault.hpp"
#include "../../../engine/operations.hpp"
#include "numbers.hpp"

namespace safe_sycl::host::values {
namespace {

constexpr std::int64_t most_exact = std::int64_t{1} << 53;
constexpr std::int64_t day = 86400;

void require(bool holds) {
  if (!holds) throw Fault(Fault::Code::argument, "the description of a column's values is broken");
}

// Takes numbers in the order in which lib/text/description.ts wrote them, and checks each.
class Numbers {
 public:
  explicit Numbers(std::span<const double> numbers) : rest_(numbers) {}

  template <class T = std::int64_t>
  T next(std::int64_t least, std::int64_t most) {
    require(!rest_.empty());
    const double number = rest_.front();
    rest_ = rest_.subspan(1);
    require(number >= static_cast<double>(least) && number <= static_cast<double>(most));
    return static_cast<T>(static_cast<std::int64_t>(number));
  }

  template <class Enum>
  Enum choice(Enum last) {
    return next<Enum>(0, static_cast<std::int64_t>(last));
  }

  char ascii() { return next<char>(0, 127); }
  std::int32_t offset() { return next<std::int32_t>(-day, day); }

  template <class Read>
  auto list(Read read) {
    std::vector<decltype(read())> items(next<std::size_t>(0, std::ssize(rest_)));
    for (auto& item : items) item = read();
    return items;
  }

  std::string text() {
    std::string bytes(next<std::size_t>(0, std::ssize(rest_)), 0);
    for (char& byte : bytes) byte = next<char>(0, 255);
    return bytes;
  }

  [[nodiscard]] bool at_end() const { return rest_.empty(); }

 private:
  std::span<const double> rest_;
};

bool has_usable_width(const Target& target) {
  switch (target.meaning) {
    case Meaning::integer:
    case Meaning::decimal:
      return std::has_single_bit(target.width);
    case Meaning::floating:
      return target.width == 4 || target.width == 8;
    case Meaning::condition:
      return target.width == 1;
    case Meaning::date:
      return target.width == 4;
    case Meaning::timestamp:
    case Meaning::duration:
      return target.width == 8 && target.unit <= 1'000'000'000;
    case Meaning::string:
      return target.width == 0;
  }
  return false;
}

Target read_target(Numbers& in) {
  Target target;
  target.meaning = in.choice(Meaning::string);
  target.width = in.next<std::size_t>(0, 16);
  const bool is_signed = in.next<bool>(0, 1);
  const auto precision = in.next<std::size_t>(0, 38);
  target.scale = in.next<int>(0, 38);
  target.unit = in.next(1, day * 1'000'000'000);
  target.units_in_second = 1'000'000'000 / target.unit;
  const std::int64_t rounding = in.next(-1, engine::rounding_count - 1);
  if (rounding >= 0) target.rounding = static_cast<safe_numbers::rounding>(rounding);
  require(has_usable_width(target));

  if (target.meaning == Meaning::decimal) {
    target.most_positive = target.most_negative = powers_of_ten.at(precision) - 1;
  } else if (target.width != 0) {
    target.most_positive = ~__uint128_t{0} >> (128 - target.width * 8 + (is_signed ? 1 : 0));
    target.most_negative = is_signed ? target.most_positive + 1 : 0;
  }
  return target;
}

Notation read_notation(Numbers& in) {
  return {in.ascii(), in.ascii(), in.next<std::size_t>(0, 9), in.next<std::size_t>(0, 9)};
}

Calendar read_calendar(Numbers& in) {
  Calendar calendar{in.choice(DateOrder::year_first), in.ascii(), {}};
  calendar.words = in.list([&] {
    Spelling spelling{in.text(), in.choice(Word::after_noon)};
    require(!spelling.text.empty());
    return spelling;
  });
  return calendar;
}

Zone read_zone(Numbers& in) {
  Zone zone{in.offset(), in.next(0, most_exact), in.next(1, most_exact), {}};
  zone.transitions = in.list(
      [&] { return Zone::Transition{in.next(-most_exact, most_exact), in.offset(), in.offset()}; });
  return zone;
}

}  // namespace

Description::Description(std::span<const double> numbers) {
  Numbers in(numbers);
  target = read_target(in);
  aliases = in.list([&] { return Alias{in.next<char32_t>(0x80, 0x10ffff), in.ascii()}; });
  notation = read_notation(in);
  written_separator = in.text();
  if (in.next<bool>(0, 1)) money_notation = read_notation(in);
  currency = in.list([&] { return in.text(); });
  nulls = in.list([&] { return in.text(); });
  calendar = read_calendar(in);
  zone = read_zone(in);
  require(in.at_end());
}

}  // namespace safe_sycl::host::values
