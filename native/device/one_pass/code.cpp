#include "code.hpp"

#include <algorithm>

namespace safe_sycl::device {
namespace {

using engine::one_pass::Do;

constexpr __int128_t largest = __int128_t{1} << engine::one_pass::most_bits;

__int128_t size_of(Range range) { return std::max(-range.low, range.high); }

Range range_of(Do what, Range a, Range b) {
  switch (what) {
    case Do::add:
      return {a.low + b.low, a.high + b.high};
    case Do::subtract:
      return {a.low - b.high, a.high - b.low};
    case Do::multiply: {
      const auto [low, high] =
          std::minmax({a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high});
      return {low, high};
    }
    case Do::least:
      return {std::min(a.low, b.low), std::min(a.high, b.high)};
    case Do::greatest:
      return {std::max(a.low, b.low), std::max(a.high, b.high)};
    case Do::divide: {
      const __int128_t size = size_of(a) / std::max<__int128_t>({b.low, -b.high, 1}) + 1;
      return {a.low >= 0 && b.low >= 0 ? 0 : -size, size};
    }
    case Do::remainder: {
      const __int128_t size = std::min(size_of(a), std::max<__int128_t>(size_of(b) - 1, 0));
      return {a.low >= 0 ? 0 : -size, size};
    }
    case Do::less:
    case Do::greater:
    case Do::equal:
      return {0, 1};
    case Do::take:
    case Do::subtract_from:
    case Do::look_up:
    case Do::keep:
    case Do::test:
    case Do::key:
    case Do::store:
    case Do::count:
    case Do::sum:
    case Do::min:
    case Do::max:
      break;
  }
  return {-beyond, beyond};
}

// The same operation with its operands the other way round.
std::optional<Do> reversed(Do what) {
  if (what == Do::divide || what == Do::remainder) return std::nullopt;
  if (what == Do::subtract) return Do::subtract_from;
  if (what == Do::less) return Do::greater;
  return what == Do::greater ? Do::less : what;
}

// Loading fails for a value beyond 64 bits.
Range loaded_range(engine::one_pass::From column) {
  const Range own = range_of_type(static_cast<engine::Type>(column));
  return {std::max<__int128_t>(own.low, INT64_MIN), std::min<__int128_t>(own.high, INT64_MAX)};
}

void set_range(engine::one_pass::Action& action, Range range) {
  action.low = static_cast<std::int64_t>(range.low);
  action.span = static_cast<std::uint64_t>(range.high - range.low);
}

}  // namespace

Range range_of_type(engine::Type type) {
  using namespace engine;
  return with_type(type, []<class T>(T /*type*/) -> Range {
    if constexpr (std::is_integral_v<T>) return {min_of<T>, max_of<T>};
    return {is_signed<T> ? -beyond : 0, beyond};
  });
}

Range OnePassCode::checked(Range range) {
  if (range.low <= range.high && size_of(range) <= largest) return range;
  proved_ = false;
  return {0, 0};
}

OnePassCode::Value OnePassCode::constant(__int128_t value) {
  const Range range = checked({std::max(value, -2 * largest), value});
  return {From::constant, static_cast<std::uint64_t>(range.low), range};
}

OnePassCode::Value OnePassCode::column(const std::byte* address, engine::Type type, Range range) {
  return {static_cast<From>(type), reinterpret_cast<std::uintptr_t>(address), checked(range),
          range};
}

bool OnePassCode::is_held(const Value& value) const {
  return value.from == From::saved && value.operand == held_;
}

OnePassCode::Action& OnePassCode::use(Do what, const Value& value) {
  Action action{what, is_held(value) ? From::register_ : value.from};
  action.operand = value.operand;
  set_range(action, value.verified);
  return actions_.emplace_back(action);
}

OnePassCode::Value OnePassCode::made(Range range) {
  held_ = actions_.size() - 1;
  return {From::saved, held_, checked(range)};
}

OnePassCode::Value OnePassCode::compute(Do what, const Value& a, const Value& b,
                                        std::uint8_t mode) {
  const Range range = range_of(what, a.range, b.range);
  const bool of_constants = a.from == From::constant && b.from == From::constant;
  const bool has_exact_range = what == Do::add || what == Do::subtract || what == Do::multiply;
  if (of_constants && has_exact_range) return constant(range.low);
  if (const std::optional<Do> other = reversed(what); other && is_held(b) && !is_held(a)) {
    use(*other, a);
    return made(range);
  }
  if (!is_held(a)) {
    use(Do::take, a);
    made(a.range);
  }
  use(what, b).mode = mode;
  return made(range);
}

OnePassCode::Value OnePassCode::look_up(const Value& index, const Column& table, engine::Type type,
                                        Range range) {
  Action& action = use(Do::look_up, index);
  action.mode = static_cast<std::uint8_t>(type);
  action.target = reinterpret_cast<std::uintptr_t>(table.data);
  action.limit = table.length;
  const Value value = made(range);
  set_range(use(Do::test, value), value.range);
  return value;
}

OnePassCode::Value OnePassCode::within(Value value, Range range) {
  // A column's range is only assumed, and not every action that reads it verifies that.
  const Range known = is_column(value.from) ? loaded_range(value.from) : value.range;
  if (range.low <= known.low && known.high <= range.high) return value;
  value.range =
      checked({std::max(range.low, value.range.low), std::min(range.high, value.range.high)});
  set_range(use(Do::test, value), value.range);
  return value;
}

void OnePassCode::keep(const Value& value, Range range) {
  range = {std::max<__int128_t>(range.low, INT64_MIN), std::min<__int128_t>(range.high, INT64_MAX)};
  // Two bounds on one value, as `between` gives, are one action.
  if (!actions_.empty() && is_column(value.from)) {
    const Action last = actions_.back();
    if (last.what == Do::keep && last.from == value.from && last.operand == value.operand) {
      range = {std::max<__int128_t>(range.low, last.low),
               std::min(range.high, __int128_t{last.low} + last.span)};
      actions_.pop_back();
    }
  }
  if (range.low > range.high) return set_range(use(Do::keep, constant(0)), {1, 1});
  set_range(use(Do::keep, value), range);
}

OnePassPlan OnePassCode::finish() {
  std::vector<std::size_t> last_read(actions_.size());
  for (std::size_t i = 0; i < actions_.size(); ++i) {
    if (actions_[i].from == From::saved) last_read[actions_[i].operand] = i;
  }
  std::vector<std::size_t> busy_until;
  for (std::size_t i = 0; i < actions_.size(); ++i) {
    Action& action = actions_[i];
    if (action.from == From::saved) action.operand = actions_[action.operand].save;
    if (last_read[i] == 0) continue;
    auto place = std::ranges::find_if(busy_until, [i](std::size_t until) { return until <= i; });
    if (place == busy_until.end()) place = busy_until.insert(place, 0);
    *place = last_read[i];
    action.save = static_cast<std::uint8_t>(place - busy_until.begin());
  }
  return {std::move(actions_), {}, busy_until.size()};
}

}  // namespace safe_sycl::device
