// An accumulator holds one thread's part of one total, for each group that the thread has met.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "../../engine/totals.hpp"
#include "../interpreter/tile.hpp"
#include "group_order.hpp"

namespace safe_sycl::host {

// With no keys, every row is in this group.
inline constexpr GroupId only_group = 1;

struct Groups {
  const GroupId* ids;  // null with no keys
  std::size_t size;    // one more than the highest
};

// What a device added up for one total, as engine::Partial describes.
struct PartialTotals {
  const std::uint64_t* data;
  std::size_t words;
  std::size_t stride;
  bool small = false;  // an extreme is held as if it were an i64, whatever its type

  [[nodiscard]] std::uint64_t word(std::size_t entry, std::size_t which) const {
    return data[which * stride + entry];
  }
  [[nodiscard]] std::int64_t digit(std::size_t entry, std::size_t which) const {
    return static_cast<std::int64_t>(word(entry, which));
  }
  // The sum of the digits.
  template <class Wide>
  [[nodiscard]] Wide number(std::size_t entry) const {
    Wide total = 0;
    for (std::size_t k = words; k-- > 0;) total = (total << 32) + digit(entry, k);
    return total;
  }
};

class Accumulator;

// The results of some groups, which are wanted from the parts of all the threads.
struct Request {
  const Instruction& instruction;
  std::span<const Accumulator* const> parts;
  std::span<const Member> members;
  const std::int64_t* counts;  // of each group's values, or null if none is without
  std::byte* values;
  std::uint8_t* states;
};

class Accumulator {
 public:
  virtual ~Accumulator() = default;

  // Makes room for groups below this one.
  virtual void expect(std::size_t /*groups*/) {}
  // Adds the kept rows of the sink's operand. False if it met a float that fails its row, after
  // which its total means nothing.
  virtual bool add(Node& sink, Tile& tile, Groups groups) = 0;
  virtual void absorb(GroupId group, const PartialTotals& partials, std::size_t entry) = 0;
  virtual void finish(const Request& request) const = 0;
};

// For each group, calls merge(total, part, group) for its members, and then give(total, count,
// out).
template <class Part, class Total, class Merge, class Give>
void finish_groups(const Request& request, const Total& nothing, Merge merge, Give give) {
  const std::span<const Member> members = request.members;
  const std::size_t bytes = result_bytes(request.instruction);
  for (std::size_t next = 0, group = 0; next < members.size(); ++group) {
    Total total = nothing;
    do {
      const Member& member = members[next++];
      merge(total, static_cast<const Part&>(*request.parts[member.part]), member.group);
    } while (next < members.size() && !members[next].starts_group);
    const auto count =
        static_cast<std::uint64_t>(request.counts != nullptr ? request.counts[group] : 1);
    request.states[group] =
        static_cast<std::uint8_t>(give(total, count, request.values + group * bytes));
  }
}

template <class T>
void replace_rows(const T* values, const std::uint8_t* counted, T neutral, std::size_t rows,
                  T* __restrict result) {
  for (std::size_t i = 0; i < rows; ++i) {
    const T x = values[i];
    result[i] = counted[i] != 0 ? x : neutral;
  }
}

// The values, with `neutral` in each row that is not counted. `counted` may be null, for all.
template <class T>
const T* or_neutral(const T* values, const std::uint8_t* counted, T neutral, const Tile& tile,
                    std::size_t scratch = 0) {
  if (counted == nullptr) return values;
  vectorised<replace_rows<T>>(values, counted, neutral, tile.rows, tile.spare<T>(scratch));
  return tile.spare<T>(scratch);
}

// integer_totals.cpp. A count is of the rows in which the operand is present, or of `all_rows`.
std::unique_ptr<Accumulator> make_count(bool all_rows);
std::unique_ptr<Accumulator> make_integer_sum();
std::unique_ptr<Accumulator> make_integer_dot();

// float_totals.cpp
std::unique_ptr<Accumulator> make_float_total(bool grouped);

// extremes.cpp
std::unique_ptr<Accumulator> make_extreme(Type type, bool greatest);

}  // namespace safe_sycl::host
