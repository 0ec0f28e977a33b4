#include "implementations.hpp"

#include <array>
#include <cstring>

#include "../groups/bad_floats.hpp"
#include "running.hpp"
#include "tile_loops.hpp"

namespace safe_sycl::host {
namespace {

void filter_loop(Node& node, Tile& tile) {
  raise_loop(node, tile);
  tile.keep(tile.values<std::uint8_t>(*node.a), node.value.status);
}

void running_loop(Node& node, Tile& tile) { node.running->advance(node, tile); }

failure explain_lookup(Node& /*node*/, Tile& /*tile*/, std::size_t /*row*/) {
  return {error_kind::invalid_argument, "Array index out of range"};
}

failure explain_ensure(Node& /*node*/, Tile& /*tile*/, std::size_t /*row*/) {
  return {error_kind::domain, "A condition does not hold"};
}

std::vector<RowFailure::Listed> listed_by(const Node& ensure, Tile& tile, std::size_t row) {
  std::vector<RowFailure::Listed> listed;
  for (const std::int64_t value : tile.program->listed_in(ensure.instruction->c)) {
    Node& node = tile.node(value);
    RowFailure::Listed& made = listed.emplace_back();
    made.is_present = node.value.status == nullptr || node.value.status[row] == present;
    const std::size_t bytes = bytes_of(node.type());
    std::memcpy(made.bits.data(), tile.values<std::byte>(node) + row * bytes, bytes);
  }
  return listed;
}

const RowFailure* carried_failure(const Node& node, std::size_t row) {
  return is_running(node.instruction->op) ? node.running->carried.cause_in(row) : nullptr;
}

failure explain_running(Node& node, Tile& tile, std::size_t row) {
  return node.running->explain_row(node, tile, row);
}

// How the host runs an instruction. `explain` is null for one that makes no failure of its own.
struct Implementation {
  TileLoop run;
  failure (*explain)(Node& node, Tile& tile, std::size_t row) = nullptr;
};

Implementation implementation_of(const Node& node) {
  switch (node.instruction->op) {
    case Op::load:
    case Op::load_masked:
      return {load_loop_for(node.type())};
    case Op::load_bits:
      return {load_bits_loop};
    case Op::load_wide:
      return {load_wide_loop, explain_load_wide};
    case Op::constant:
    case Op::null:
      return {constant_loop_for(node.type())};
    case Op::row_index:
      return {row_index_loop};
    case Op::lookup:
      return {lookup_loop_for(node.type()), explain_lookup};
    case Op::is_in:
      return {is_in_loop};
    case Op::find:
      return {find_loop};
    case Op::search:
      return {search_loop};
    case Op::apply:
      return {apply_loop, explain_apply};
    case Op::decimal:
      return {decimal_loop, explain_decimal};
    case Op::scale:
      return {scale_loop, explain_decimal};
    case Op::decimal_to_float:
      return {decimal_to_float_loop_for(node.type())};
    case Op::float_to_decimal:
      return {float_to_decimal_loop, explain_decimal};
    case Op::both:
      return {both_loop};
    case Op::either:
      return {either_loop};
    case Op::choose:
      return {choose_loop};
    case Op::coalesce:
      return {coalesce_loop};
    case Op::is_null:
      return {is_null_loop};
    case Op::or_null:
      return {or_null_loop};
    case Op::ensure:
      return {ensure_loop, explain_ensure};
    case Op::pair:
      return {pair_loop};
    case Op::cumsum:
    case Op::previous:
      return {running_loop, explain_running};
    case Op::filter:
      return {filter_loop};
    case Op::check:
    case Op::store:
    case Op::store_bits:
    case Op::key:
      return {raise_loop};
      SAFE_SYCL_TOTAL_CASES
      return {adds_floats(node) ? float_total_loop : raise_loop, explain_bad_float};
  }
  __builtin_unreachable();
}

}  // namespace

void raise_loop(Node& node, Tile& tile) {
  node.value.status = node.a != nullptr ? tile.inherited(node) : nullptr;
  tile.raise(node, node.value.status);
}

void float_total_loop(Node& node, Tile& tile) {
  node.value.status = tile.inherited(node);
  find_bad_floats(node, tile);
  tile.raise(node, node.value.status);
}

bool adds_floats(const Node& node) {
  return refuses_floats(node.instruction->op) && is_float(node.a->type());
}

TileLoop loop_for(const Node& node) { return implementation_of(node).run; }

RowFailure describe_failure(Tile& tile, Status status, std::size_t row) {
  Node& node = tile.node(status - first_failure);
  const std::uint64_t number = tile.first_row_number + tile.first + tile.distance_of(row);
  if (const RowFailure* const earlier = carried_failure(node, row)) {
    RowFailure made = *earlier;
    made.row = number;
    return made;
  }
  const auto explain_row = implementation_of(node).explain;
  const failure what = explain_row != nullptr ? explain_row(node, tile, row) : failure{};
  RowFailure made{.row = number,
                  .origin = number,
                  .message = what.message != nullptr ? what.message : "",
                  .instruction = static_cast<std::uint16_t>(status - first_failure),
                  .kind = what.kind};
  const std::array operands = node.running != nullptr ? std::array<Node*, 3>{&node, node.a, nullptr}
                                                      : std::array{node.a, node.b, node.c};
  std::byte* next = made.operands.data();
  for (Node* operand : operands) {
    if (operand != nullptr) {
      const std::size_t bytes = bytes_of(operand->type());
      std::memcpy(next, tile.values<std::byte>(*operand) + row * bytes, bytes);
    }
    next += RowFailure::operand_bytes;
  }
  if (node.instruction->op == Op::ensure) made.listed = listed_by(node, tile, row);
  return made;
}

}  // namespace safe_sycl::host
