// Decimal arithmetic on a tile. Where the bits of the operands prove that nothing can overflow, a
// plain 64-bit loop does the work. Otherwise each row goes through the exact rule.
#include <algorithm>
#include <functional>

#include "../../engine/float_to_decimal.hpp"
#include "divide.hpp"
#include "rule_loops/rule_loops.hpp"
#include "tile_loops.hpp"

namespace safe_sycl::host {
namespace {

using raw::i128;

template <class Operation>
void combine(const std::int64_t* a, const std::int64_t* b, std::size_t rows,
             std::int64_t* __restrict result) {
  for (std::size_t i = 0; i < rows; ++i) {
    // Unsigned, because a caller who changes an array under us can void the proof.
    result[i] = static_cast<std::int64_t>(
        Operation{}(static_cast<std::uint64_t>(a[i]), static_cast<std::uint64_t>(b[i])));
  }
}

void multiply_by(const std::int64_t* a, std::uint64_t factor, std::size_t rows,
                 std::int64_t* result) {
  for (std::size_t i = 0; i < rows; ++i) {
    result[i] = static_cast<std::int64_t>(static_cast<std::uint64_t>(a[i]) * factor);
  }
}

void fill(std::int64_t* values, std::size_t rows, std::uint64_t value) {
  std::fill_n(values, rows, static_cast<std::int64_t>(value));
}

// For operands that fit 32 bits. AVX2 has one instruction for that, and needs seven otherwise.
void multiply_halves(const std::int64_t* a, const std::int64_t* b, std::size_t rows,
                     std::int64_t* __restrict result) {
  for (std::size_t i = 0; i < rows; ++i) {
    result[i] = std::int64_t{static_cast<std::int32_t>(a[i])} * static_cast<std::int32_t>(b[i]);
  }
}

bool any_beyond(const std::int64_t* values, std::uint64_t limit, std::size_t rows) {
  std::uint64_t beyond = 0;
  for (std::size_t i = 0; i < rows; ++i) beyond |= limit - magnitude(values[i]);
  return beyond >> 63 != 0;
}

// Returns needed(bits of a, bits of b). It uses the known bounds if those keep the result within
// small_bits, and otherwise measures the values.
template <class Needed>
int prove(Node& a, Node& b, const Tile& tile, Needed needed) {
  const int bits = needed(tile.bits(a), tile.bits(b));
  return bits <= small_bits ? bits : needed(tile.measure(a), tile.measure(b));
}

// Makes these i64 values the node's result. False if one has more digits than the node allows.
bool give_small(Node& node, const Tile& tile, const std::int64_t* small, int bits) {
  const std::int64_t digits = node.instruction->digits;
  constexpr int digits_in_64_bits = 19;
  if (digits < digits_in_64_bits && bits >= bits_in_power_of_ten(digits) - 1 &&
      vectorised<any_beyond>(small, power_of_ten<std::uint64_t>(digits) - 1, tile.rows)) {
    return false;
  }
  node.value.small = small;
  node.value.bits = bits;
  return true;
}

// The first `rows` of a value times 10^exponent, or null if that may exceed small_bits. An operand
// that was left out, as a null `value`, counts as 1.
const std::int64_t* raised(Node* value, std::int64_t exponent, const Tile& tile, std::size_t rows,
                           std::int64_t* room) {
  const int spare = small_bits - bits_in_power_of_ten(std::max<std::int64_t>(exponent, 0));
  if (spare < 0) return nullptr;
  if (value == nullptr) {
    vectorised<fill>(room, rows, power_of_ten<std::uint64_t>(std::max<std::int64_t>(exponent, 0)));
    return room;
  }
  const std::int64_t* const small = tile.small(*value);
  if (small == nullptr || exponent <= 0) return small;
  if (tile.bits(*value) > spare && tile.measure(*value) > spare) return nullptr;
  vectorised<multiply_by>(small, power_of_ten<std::uint64_t>(exponent), rows, room);
  return room;
}

bool decimal_small(Node& node, const Tile& tile) {
  const Instruction& instruction = *node.instruction;
  const Rule rule = rule_of(instruction);
  const std::int64_t shift = instruction.shift;
  auto* const room = tile.spare<std::int64_t>(0);
  const std::int64_t* const a = raised(node.a, shift, tile, tile.rows, room);
  const std::int64_t* const b = raised(node.b, -shift, tile, tile.rows, room);
  if (a == nullptr || b == nullptr || rule == Rule::mod) return false;
  if (is_comparison(rule)) {
    loops_of(rule, Type::i64).quick(tile.rows, node.data_buffer, a, b, nullptr);
    node.value.data = node.data_buffer;
    return true;
  }
  const int added = bits_in_power_of_ten(std::abs(shift));
  const int bits = prove(*node.a, *node.b, tile, [&](int x, int y) {
    return std::max(x + (shift > 0 ? added : 0), y + (shift < 0 ? added : 0)) + 1;
  });
  if (bits > small_bits) return false;
  if (rule == Rule::add) {
    vectorised<combine<std::plus<>>>(a, b, tile.rows, node.small_buffer);
  } else if (rule == Rule::sub) {
    vectorised<combine<std::minus<>>>(a, b, tile.rows, node.small_buffer);
  } else {
    loops_of(rule, Type::i64).quick(tile.rows, node.small_buffer, a, b, nullptr);
  }
  return give_small(node, tile, node.small_buffer, bits);
}

bool multiply_small(Node& node, const Tile& tile) {
  const std::int64_t shift = node.instruction->shift;
  const int added = bits_in_power_of_ten(shift);
  auto* const room = node.b != nullptr ? tile.spare<std::int64_t>(0) : node.small_buffer;
  const std::int64_t* const a = raised(node.a, shift, tile, tile.rows, room);
  if (a == nullptr) return false;
  if (node.b == nullptr) return give_small(node, tile, a, tile.bits(*node.a) + added);
  const std::int64_t* const b = tile.small(*node.b);
  if (b == nullptr) return false;
  const int bits = prove(*node.a, *node.b, tile, [&](int x, int y) { return x + y + added; });
  if (bits > small_bits) return false;
  const bool are_halves = tile.bits(*node.a) + added < 31 && tile.bits(*node.b) < 31;
  const auto loop =
      are_halves ? vectorised<multiply_halves> : vectorised<combine<std::multiplies<>>>;
  loop(a, b, tile.rows, node.small_buffer);
  return give_small(node, tile, node.small_buffer, bits);
}

bool scale_small(Node& node, const Tile& tile) {
  const Instruction& instruction = *node.instruction;
  if (node.c == nullptr && instruction.shift >= 0) return multiply_small(node, tile);
  const auto is_uniform = [](const Node* value) { return value == nullptr || value->constant; };
  const bool uniform = is_uniform(node.b) && is_uniform(node.c);
  const std::size_t rows = uniform ? 1 : tile.rows;
  Division division{tile.small(*node.a),
                    raised(node.b, instruction.shift, tile, rows, tile.spare<std::int64_t>(0)),
                    raised(node.c, -instruction.shift, tile, rows, tile.spare<std::int64_t>(1)),
                    uniform,
                    rounding_of(instruction),
                    false};
  if (division.a == nullptr || division.b == nullptr || division.c == nullptr) return false;
  const auto bits_of_raised = [&](Node* value, std::int64_t exponent) {
    return (value != nullptr ? tile.bits(*value) : 0) +
           bits_in_power_of_ten(std::max<std::int64_t>(exponent, 0));
  };
  const int spare = short_bits - bits_of_raised(node.b, instruction.shift);
  division.is_short = bits_of_raised(node.c, -instruction.shift) <= short_bits &&
                      (tile.bits(*node.a) <= spare || tile.measure(*node.a) <= spare);
  const std::optional<Quotients> found = divide_small(division, tile.rows, node.small_buffer);
  return found && (found->exact || instruction.rounding != none) &&
         give_small(node, tile, node.small_buffer, found->bits);
}

DecimalResult exact_row(Node& node, const Tile& tile, std::size_t row) {
  const Instruction& instruction = *node.instruction;
  const auto at = [&](Node* value) {
    return value != nullptr ? tile.values<i128>(*value)[row] : 1;
  };
  if (instruction.op == Op::decimal) return decimal(instruction, at(node.a), at(node.b));
  if (instruction.op == Op::scale) {
    return scale(instruction, raw::i256{at(node.a)}, at(node.b), at(node.c));
  }
  const Type type = node.a->type();
  const FloatParts parts = type == Type::f32 ? parts_of(tile.values<float>(*node.a)[row])
                                             : parts_of(tile.values<double>(*node.a)[row]);
  return float_to_decimal(instruction, parts, type);
}

void exact_rows(Node& node, Tile& tile) {
  bool failed = false;
  for (std::size_t i = 0; i < tile.rows; ++i) {
    const bool wanted = tile.kept == nullptr || tile.kept[i] != 0;
    const DecimalResult result = wanted ? exact_row(node, tile, i) : DecimalResult{};
    if (node.type() == Type::u8) {
      node.buffer<std::uint8_t>()[i] = static_cast<std::uint8_t>(result.value);
    } else {
      node.buffer<i128>()[i] = result.value;
    }
    tile.flags[i] = result.fault != DecimalFault::fine ? 1 : 0;
    failed |= tile.flags[i] != 0;
  }
  node.value.data = node.data_buffer;
  if (failed) tile.mark(node, 1, node.failure);
}

template <bool (*Shortcut)(Node&, const Tile&)>
void decimal_tile(Node& node, Tile& tile) {
  node.value = {.status = tile.inherited(node)};
  if (!Shortcut(node, tile)) exact_rows(node, tile);
}

template <class To>
void to_float(Node& node, Tile& tile) {
  const i128* const values = tile.values<i128>(*node.a);
  const auto unit = power_of_ten<raw::u128>(node.instruction->shift);
  for (std::size_t i = 0; i < tile.rows; ++i) {
    node.buffer<To>()[i] = nearest_quotient<To>(raw::i256{values[i]}, unit);
  }
  node.value = {.data = node.data_buffer, .status = node.a->value.status};
}

}  // namespace

void decimal_loop(Node& node, Tile& tile) { decimal_tile<decimal_small>(node, tile); }
void scale_loop(Node& node, Tile& tile) { decimal_tile<scale_small>(node, tile); }

void float_to_decimal_loop(Node& node, Tile& tile) {
  node.value = {.status = tile.inherited(node)};
  exact_rows(node, tile);
}

TileLoop decimal_to_float_loop_for(Type type) {
  return type == Type::f32 ? to_float<float> : to_float<double>;
}

failure explain_decimal(Node& node, Tile& tile, std::size_t row) {
  return explain(exact_row(node, tile, row).fault);
}

}  // namespace safe_sycl::host
