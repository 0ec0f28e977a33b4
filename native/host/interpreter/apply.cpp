// Applies a rule to a tile: by a shortcut if the values allow one, and otherwise by the rule's
// loops.
#include <algorithm>

#include "../system/bitmaps.hpp"
#include "divide.hpp"
#include "rule_loops/rule_loops.hpp"
#include "tile_loops.hpp"

namespace safe_sycl::host {
namespace {

Operands operands_of(Node& node, const Tile& tile) {
  const auto data = [&](Node* operand) {
    return operand != nullptr ? tile.data(*operand) : nullptr;
  };
  return {data(node.a), data(node.b), data(node.c)};
}

RuleOptions options_of(const Instruction& instruction, Tile& tile) {
  const auto limit = [&](std::int64_t value) {
    return value != none ? tile.data(tile.node(value)) : nullptr;
  };
  return {instruction.policy, rounding_of(instruction), limit(instruction.low),
          limit(instruction.high)};
}

void give_small(Node& node, const std::int64_t* small, int bits) {
  node.value.small = small;
  node.value.bits = bits;
  if (bytes_of(node.type()) == sizeof *small) node.value.data = small;
}

// A value that fits i64 is held as i64 whatever its type, so converting it can reuse that array.
bool convert_small(Node& node, const Tile& tile) {
  Node& from = *node.a;
  const bool cheap = from.type() == Type::i64 || from.value.small != nullptr ||
                     (node.type() == Type::i128 && !is_float(from.type()));
  if (!cheap || tile.small(from) == nullptr) return false;
  give_small(node, from.value.small, from.value.bits);
  node.value.measured = from.value.measured;
  return true;
}

// Gives nothing unless the node is an integer constant that fits i64.
std::optional<std::int64_t> small_constant(Node& node, const Tile& tile) {
  const std::int64_t* const small = node.constant ? tile.small(node) : nullptr;
  return small != nullptr ? std::optional(*small) : std::nullopt;
}

// The result is no larger than the dividend, so it fits the node's type.
bool divide_by(Node& divisor, Part part, Node& node, const Tile& tile) {
  const std::optional<std::int64_t> value = small_constant(divisor, tile);
  const std::int64_t* const a = value ? tile.small(*node.a) : nullptr;
  const bool is_64 = bytes_of(node.type()) == sizeof *a;
  std::int64_t* const result = is_64 ? node.buffer<std::int64_t>() : node.small_buffer;
  if (!value || a == nullptr || !divide_by_constant(a, *value, part, tile.rows, result))
    return false;
  give_small(node, result, Value::unknown);
  return true;
}

bool is_floored_division(const Node& node, const Tile& tile) {
  return rounding_of(*node.instruction) == rounding::floor && small_constant(*node.b, tile) == 1;
}

bool divide_quickly(Node& node, const Tile& tile) {
  if (is_float(node.type()) || node.b == nullptr) return false;
  Node& divisor = node.c != nullptr ? *node.c : *node.b;
  const bool uniform = divisor.constant && node.b->constant;
  const std::int64_t* factor = tile.spare<std::int64_t>(0);
  if (node.c != nullptr) {
    factor = tile.small(*node.b);
  } else {
    std::fill_n(tile.spare<std::int64_t>(0), uniform ? 1 : tile.rows, 1);
  }
  const rounding mode = node.c != nullptr ? rounding_of(*node.instruction) : rounding::toward_zero;
  Division division{tile.small(*node.a), factor, tile.small(divisor), uniform, mode, false};
  if (division.a == nullptr || division.b == nullptr || division.c == nullptr) return false;
  division.is_short =
      tile.bits(divisor) <= short_bits &&
      tile.bits(*node.a) + (node.c != nullptr ? tile.bits(*node.b) : 0) <= short_bits;
  const int width = static_cast<int>(8 * bytes_of(node.type()));
  std::int64_t* const result = width == 64 ? node.buffer<std::int64_t>() : node.small_buffer;
  const std::optional<Quotients> found = divide_small(division, tile.rows, result);
  if (!found || found->bits >= width - 1) return false;
  give_small(node, result, found->bits);
  return true;
}

bool compare_small(Node& node, const Tile& tile) {
  if (node.a->type() != Type::i128 || tile.small(*node.a) == nullptr ||
      tile.small(*node.b) == nullptr) {
    return false;
  }
  loops_of(rule_of(*node.instruction), Type::i64)
      .quick(tile.rows, node.data_buffer, node.a->value.small, node.b->value.small, nullptr);
  node.value.data = node.data_buffer;
  return true;
}

// Returns true if a shortcut has computed the value, which means that no row failed.
bool take_shortcut(Node& node, const Tile& tile) {
  switch (rule_of(*node.instruction)) {
    case Rule::convert_to_i64:
    case Rule::convert_to_i128:
      return convert_small(node, tile);
    case Rule::div:
      return divide_by(*node.b, Part::quotient, node, tile) || divide_quickly(node, tile);
    case Rule::mod:
      return divide_by(*node.b, Part::remainder, node, tile);
    case Rule::mul_div:
      return (is_floored_division(node, tile) &&
              divide_by(*node.c, Part::floored_quotient, node, tile)) ||
             divide_quickly(node, tile);
    default:
      return is_comparison(rule_of(*node.instruction)) && compare_small(node, tile);
  }
}

void write_overflows(const Node& node, const Tile& tile, bool any) {
  const Status* const status = node.value.status;
  for (std::size_t i = 0; i < tile.rows; ++i) {
    const bool counts = any && (status == nullptr || status[i] == present);
    tile.flags[i] = counts && (tile.flags[i] & row_flagged) != 0 ? 1 : 0;
  }
  write_bits(tile.output(node.instruction->column), tile.first, tile.rows, tile.flags);
}

// Returns the OR of the flags that it set in tile.flags, or 0 if it left those unset.
std::uint8_t make_value(Node& node, Tile& tile) {
  const Instruction& instruction = *node.instruction;
  const bool bounded = instruction.low != none;
  if (!bounded && take_shortcut(node, tile)) return 0;
  const Operands operands = operands_of(node, tile);
  node.value.data = node.data_buffer;
  if (!bounded && node.loops->quick != nullptr) {
    const auto [a, b, c] = operands;
    const bool failed = node.loops->quick(tile.rows, node.data_buffer, a, b, c);
    // A quick loop leaves the wrapped result in a row that failed. Integer division, which can fail
    // with no such result, has no quick loop.
    if (!failed || instruction.policy == Policy::wrapping) return 0;
  }
  return node.loops->general(tile.rows, node.data_buffer, operands, options_of(instruction, tile),
                             tile.flags);
}

}  // namespace

const RuleLoops& loops_of(Rule rule, Type type) {
  constexpr std::array<decltype(&loops_in_part<0>), rule_parts> parts{
      loops_in_part<0>, loops_in_part<1>, loops_in_part<2>, loops_in_part<3>};
  return *parts.at(static_cast<std::size_t>(rule) % rule_parts)(rule, type);
}

void apply_loop(Node& node, Tile& tile) {
  node.value = {.status = tile.inherited(node)};
  const std::uint8_t seen = make_value(node, tile);
  const Policy policy = node.instruction->policy;
  if ((seen & row_failed) != 0) tile.mark(node, row_failed, node.failure);
  const bool flagged = (seen & row_flagged) != 0;
  if (flagged && policy == Policy::checked) tile.mark(node, row_flagged, null);
  if (policy == Policy::overflowing) write_overflows(node, tile, flagged);
}

failure explain_apply(Node& node, Tile& tile, std::size_t row) {
  return node.loops->explain(row, operands_of(node, tile), options_of(*node.instruction, tile));
}

}  // namespace safe_sycl::host
