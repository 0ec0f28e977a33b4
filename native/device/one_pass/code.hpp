// Writes the actions of a machine with one register, and follows the range of each value.
#pragma once

#include <cstdint>
#include <vector>

#include "plan.hpp"

namespace safe_sycl::device {

// Wider than any value that is proved, and safe to compute with.
inline constexpr __int128_t beyond = __int128_t{1} << 64;

Range range_of_type(engine::Type type);

class OnePassCode {
 public:
  using Do = engine::one_pass::Do;
  using From = engine::one_pass::From;
  using Action = engine::one_pass::Action;

  struct Value {
    From from;
    std::uint64_t operand;  // for one that is computed, the action that makes it
    Range range;            // in the rows that are kept
    Range verified{};       // of a column, in every row
  };

  // False once a value may be too large. What is written after that means nothing.
  [[nodiscard]] bool is_proved() const { return proved_; }

  Value constant(__int128_t value);
  Value column(const std::byte* address, engine::Type type, Range range);
  // `mode` is for a division.
  Value compute(Do what, const Value& a, const Value& b, std::uint8_t mode = 0);
  Value look_up(const Value& index, const Column& table, engine::Type type, Range range);
  // Adds a test, unless the value is known to be within the range.
  Value within(Value value, Range range);
  void keep(const Value& value, Range range);
  // For an action that leaves the register alone. Its other fields are the caller's to fill in.
  Action& use(Do what, const Value& value);

  // Gives each value that must be saved a place in local memory.
  OnePassPlan finish();

 private:
  Range checked(Range range);
  Value made(Range range);
  [[nodiscard]] bool is_held(const Value& value) const;

  std::vector<Action> actions_;
  std::size_t held_ = SIZE_MAX;
  bool proved_ = true;
};

}  // namespace safe_sycl::device
